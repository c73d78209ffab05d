// What a kernel expects of <math.h>, <stdint.h>, <float.h> and their kin. NVRTC has no such
// headers, and the host's would keep loops scalar, so both read this file in their place.
#pragma once

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t, ptrdiff_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t, ushort;
typedef unsigned uint32_t, uint;
typedef unsigned long uint64_t;
typedef decltype(sizeof 0) size_t;

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define CUDART_PI M_PI
#define CUDART_PI_F 3.14159265f
#define INFINITY __uint_as_float(0x7f800000)
#define NAN __uint_as_float(0x7fc00000)
#define FLT_EPSILON 1.19209290e-7f
#define FLT_MIN 1.17549435e-38f
#define FLT_MAX 3.40282347e+38f
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_MAX 1.7976931348623157e+308
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define UINT32_MAX UINT_MAX

// As in <cmath>: given an integer, or a float and a double, a function works in doubles. The
// unnamed template argument exists only for numbers, which leaves vectors to your own overloads.
#define SWELL_IN_STD(name)                                                                         \
    namespace std                                                                                  \
    {                                                                                              \
    using ::name;                                                                                  \
    using ::name##f;                                                                               \
    }
#define SWELL_ONE(name)                                                                            \
    template <class A, int = int(A())> __device__ inline double name(A a)                          \
    {                                                                                              \
        return name(double(a));                                                                    \
    }                                                                                              \
    SWELL_IN_STD(name)
#define SWELL_TWO(name)                                                                            \
    template <class A, class B, int = int(A()) + int(B())> __device__ inline double name(A a, B b) \
    {                                                                                              \
        return name(double(a), double(b));                                                         \
    }                                                                                              \
    SWELL_IN_STD(name)

// clang-format off
SWELL_ONE(sin) SWELL_ONE(cos) SWELL_ONE(tan) SWELL_ONE(asin) SWELL_ONE(acos) SWELL_ONE(atan)
SWELL_ONE(sinh) SWELL_ONE(cosh) SWELL_ONE(tanh) SWELL_ONE(asinh) SWELL_ONE(acosh) SWELL_ONE(atanh)
SWELL_ONE(exp) SWELL_ONE(exp2) SWELL_ONE(expm1) SWELL_ONE(erf) SWELL_ONE(erfc)
SWELL_ONE(log) SWELL_ONE(log2) SWELL_ONE(log10) SWELL_ONE(log1p) SWELL_ONE(sqrt) SWELL_ONE(cbrt)
SWELL_ONE(fabs) SWELL_ONE(floor) SWELL_ONE(ceil) SWELL_ONE(trunc) SWELL_ONE(round) SWELL_ONE(rint)
SWELL_TWO(pow) SWELL_TWO(atan2) SWELL_TWO(hypot) SWELL_TWO(fmod) SWELL_TWO(remainder)
SWELL_TWO(fmin) SWELL_TWO(fmax) SWELL_TWO(fdim) SWELL_TWO(copysign)
SWELL_IN_STD(fma) SWELL_IN_STD(modf) SWELL_IN_STD(ldexp) SWELL_IN_STD(lround)

namespace std
{
using ::abs; using ::min; using ::max; using ::isnan; using ::isinf; using ::isfinite;
using ::signbit; using ::size_t; using ::int32_t; using ::int64_t; using ::uint8_t;
using ::uint32_t; using ::uint64_t;
}
// clang-format on
