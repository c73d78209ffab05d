// CUDA's types and maths for the host's C++ compiler, written so that loops over them vectorise.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are CUDA's.
#define __device__
#define __host__
#define __constant__ const
#define __forceinline__ inline

#define SWELL_VECTOR_TYPES(T, name)                                                                \
    struct name##2                                                                                 \
    {                                                                                              \
        T x, y;                                                                                    \
    };                                                                                             \
    struct name##3                                                                                 \
    {                                                                                              \
        T x, y, z;                                                                                 \
    };                                                                                             \
    struct name##4                                                                                 \
    {                                                                                              \
        T x, y, z, w;                                                                              \
    };                                                                                             \
    inline name##2 make_##name##2(T x, T y)                                                        \
    {                                                                                              \
        return {x, y};                                                                             \
    }                                                                                              \
    inline name##3 make_##name##3(T x, T y, T z)                                                   \
    {                                                                                              \
        return {x, y, z};                                                                          \
    }                                                                                              \
    inline name##4 make_##name##4(T x, T y, T z, T w)                                              \
    {                                                                                              \
        return {x, y, z, w};                                                                       \
    }
SWELL_VECTOR_TYPES(float, float)
SWELL_VECTOR_TYPES(double, double)
SWELL_VECTOR_TYPES(int, int)
SWELL_VECTOR_TYPES(unsigned, uint)
SWELL_VECTOR_TYPES(unsigned char, uchar)

// glibc has vector versions of these, but offers them only under -ffast-math, which would break
// NaN. The new names also stop GCC from merging a sine and a cosine into a scalar sincosf.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define SWELL_VECTORISED(name) __asm__(#name) __attribute__((const, nothrow, simd("notinbranch")))
#else
#define SWELL_VECTORISED(name) __asm__(#name) __attribute__((const, nothrow))
#endif
extern "C" float swell_sinf(float) SWELL_VECTORISED(sinf);
extern "C" float swell_cosf(float) SWELL_VECTORISED(cosf);
#define sinf swell_sinf
#define cosf swell_cosf
#if __GLIBC_PREREQ(2, 35)
extern "C" float swell_atan2f(float, float) SWELL_VECTORISED(atan2f);
#define atan2f swell_atan2f
#endif

// As in CUDA, a NaN loses to a number. libm's fminf would be a call, and keep the loop scalar.
template <class A, class B> inline auto min(A a, B b) -> decltype(a + b)
{
    auto lesser = a < b ? a : b;
    return b != b ? a : lesser;
}
template <class A, class B> inline auto max(A a, B b) -> decltype(a + b)
{
    auto greater = a > b ? a : b;
    return b != b ? a : greater;
}
#define fminf min<float, float>
#define fmaxf max<float, float>

// Exact while the quotient is under 2^29, since a double then holds the product.
inline float swell_fmodf(float a, float b)
{
    float rest = float(double(a) - trunc(double(a) / double(b)) * double(b));
    return fabsf(a) < fabsf(b) ? a : copysignf(rest, a);
}
#define fmodf swell_fmodf

inline float rsqrtf(float x)
{
    return 1 / sqrtf(x);
}
inline unsigned __float_as_uint(float x)
{
    unsigned bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
