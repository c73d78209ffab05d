// A kernel's built-in variables, and the GPU's own instructions, whose names start with __.
#pragma once

#include "device_maths.h"

// clang-format off
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are CUDA's.
#ifdef __CUDA__
extern const __device__ uint3 threadIdx, blockIdx; // the driver points these at standin_place
extern const __device__ dim3 blockDim, gridDim;
#endif
constexpr int warpSize = 32;

static STANDIN_DEVICE long long clock64() { return standin_clock(); }
static STANDIN_DEVICE void __trap() { standin_stop_thread(nullptr); }
static STANDIN_DEVICE void __nanosleep(unsigned) {}

// Hints to the caches.
#define STANDIN_LOAD(name) template <class T> STANDIN_DEVICE T name(const T *address) { return *address; }
#define STANDIN_STORE(name) template <class T, class V> STANDIN_DEVICE void name(T *address, V value) { *address = value; }
STANDIN_LOAD(__ldg) STANDIN_LOAD(__ldca) STANDIN_LOAD(__ldcg) STANDIN_LOAD(__ldcs)
STANDIN_LOAD(__ldlu) STANDIN_LOAD(__ldcv)
STANDIN_STORE(__stwb) STANDIN_STORE(__stcg) STANDIN_STORE(__stcs) STANDIN_STORE(__stwt)

// ---- Floating point -----------------------------------------------------------------------------

// On a GPU these trade accuracy for speed. Here they are the accurate functions. glibc declares the
// same names, and these definitions must agree with it.
#define STANDIN_FAST(name, parameters, arguments) \
    extern "C" STANDIN_DEVICE float __##name parameters noexcept { return name arguments; }
STANDIN_FAST(sinf, (float x), (x)) STANDIN_FAST(cosf, (float x), (x)) STANDIN_FAST(tanf, (float x), (x))
STANDIN_FAST(expf, (float x), (x)) STANDIN_FAST(exp10f, (float x), (x)) STANDIN_FAST(tanhf, (float x), (x))
STANDIN_FAST(logf, (float x), (x)) STANDIN_FAST(log2f, (float x), (x)) STANDIN_FAST(log10f, (float x), (x))
STANDIN_FAST(fdividef, (float x, float y), (x, y))
extern "C" STANDIN_DEVICE void __sincosf(float x, float *sine, float *cosine) noexcept { sincosf(x, sine, cosine); }
// As on a GPU, a negative x gives NaN, whatever y is.
extern "C" STANDIN_DEVICE float __powf(float x, float y) noexcept { return x < 0 ? NAN : powf(x, y); }
static STANDIN_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
static STANDIN_DEVICE float __frsqrt_rn(float x) { return rsqrtf(x); }

namespace standin
{
// To nearest, towards zero, up and down. A float is rounded from a double's more exact result.
STANDIN_DEVICE float round_rn(double x) { return float(x); }
STANDIN_DEVICE float round_ru(double x) { return float(x) < x ? nextafterf(float(x), INFINITY) : float(x); }
STANDIN_DEVICE float round_rd(double x) { return -round_ru(-x); }
STANDIN_DEVICE float round_rz(double x) { return x < 0 ? round_ru(x) : round_rd(x); }
} // namespace standin

// Arithmetic on doubles always rounds to nearest here.
#define STANDIN_ROUNDED(name, parameters, exact, mode)                                             \
    static STANDIN_DEVICE float __f##name##_##mode parameters(float) { return standin::round_##mode(exact); } \
    static STANDIN_DEVICE double __d##name##_##mode parameters(double) { return exact; }
#define STANDIN_X(T) (T x)
#define STANDIN_X_Y(T) (T x, T y)
#define STANDIN_INTEGER(name, T, mode, whole)                                                      \
    static STANDIN_DEVICE T __float2##name##_##mode(float x) { return (T)whole##f(x); }            \
    static STANDIN_DEVICE T __double2##name##_##mode(double x) { return (T)whole(x); }             \
    static STANDIN_DEVICE float __##name##2float_##mode(T x) { return standin::round_##mode(double(x)); } \
    static STANDIN_DEVICE double __##name##2double_##mode(T x) { return double(x); }
#define STANDIN_ROUNDING(mode, whole)                                                              \
    STANDIN_ROUNDED(add, STANDIN_X_Y, double(x) + y, mode)                                         \
    STANDIN_ROUNDED(sub, STANDIN_X_Y, double(x) - y, mode)                                         \
    STANDIN_ROUNDED(mul, STANDIN_X_Y, double(x) * y, mode)                                         \
    STANDIN_ROUNDED(div, STANDIN_X_Y, double(x) / y, mode)                                         \
    STANDIN_ROUNDED(rcp, STANDIN_X, 1.0 / x, mode)                                                 \
    STANDIN_ROUNDED(sqrt, STANDIN_X, sqrt(double(x)), mode)                                        \
    static STANDIN_DEVICE float __fmaf_##mode(float x, float y, float z) { return standin::round_##mode(double(x) * y + z); } \
    static STANDIN_DEVICE double __fma_##mode(double x, double y, double z) { return fma(x, y, z); } \
    static STANDIN_DEVICE float __double2float_##mode(double x) { return standin::round_##mode(x); } \
    STANDIN_INTEGER(int, int, mode, whole)                                                         \
    STANDIN_INTEGER(uint, unsigned, mode, whole)                                                   \
    STANDIN_INTEGER(ll, long long, mode, whole)                                                    \
    STANDIN_INTEGER(ull, unsigned long long, mode, whole)
STANDIN_ROUNDING(rn, rint)
STANDIN_ROUNDING(rz, trunc)
STANDIN_ROUNDING(ru, ceil)
STANDIN_ROUNDING(rd, floor)

#define STANDIN_SAME_BITS(name, From, To) static STANDIN_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
STANDIN_SAME_BITS(__float_as_int, float, int)
STANDIN_SAME_BITS(__float_as_uint, float, unsigned)
STANDIN_SAME_BITS(__int_as_float, int, float)
STANDIN_SAME_BITS(__uint_as_float, unsigned, float)
STANDIN_SAME_BITS(__double_as_longlong, double, long long)
STANDIN_SAME_BITS(__longlong_as_double, long long, double)
static STANDIN_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
static STANDIN_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
static STANDIN_DEVICE double __hiloint2double(int high, int low) { return __longlong_as_double(1ULL * high << 32 | unsigned(low)); }

// ---- Integers -----------------------------------------------------------------------------------

static STANDIN_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
static STANDIN_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
static STANDIN_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
static STANDIN_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
static STANDIN_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
static STANDIN_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
static STANDIN_DEVICE unsigned long long __brevll(unsigned long long x)
{
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++)
        reversed |= (x >> bit & 1) << (63 - bit);
    return reversed;
}
static STANDIN_DEVICE unsigned __brev(unsigned x) { return unsigned(__brevll(x) >> 32); }
static STANDIN_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
static STANDIN_DEVICE int __mul24(int x, int y) { return int(1LL * (int(x * 256U) >> 8) * (int(y * 256U) >> 8)); }
static STANDIN_DEVICE int __mulhi(int x, int y) { return int(1LL * x * y >> 32); }
static STANDIN_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return unsigned(1ULL * x * y >> 32); }
static STANDIN_DEVICE long long __mul64hi(long long x, long long y) { return (long long)(__int128_t(x) * y >> 64); }
static STANDIN_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t(x) * y >> 64; }
static STANDIN_DEVICE int __hadd(int x, int y) { return int((1LL * x + y) >> 1); }
static STANDIN_DEVICE int __rhadd(int x, int y) { return int((1LL * x + y + 1) >> 1); }
static STANDIN_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return unsigned((1ULL * x + y) >> 1); }
static STANDIN_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return unsigned((1ULL * x + y + 1) >> 1); }
static STANDIN_DEVICE unsigned __sad(int x, int y, unsigned sum) { return unsigned(max(x, y)) - unsigned(min(x, y)) + sum; }
static STANDIN_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return max(x, y) - min(x, y) + sum; }
static STANDIN_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) { return unsigned((1ULL * high << 32 | low) << shift % 32 >> 32); }
static STANDIN_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) { return unsigned((1ULL * high << 32 | low) >> shift % 32); }
static STANDIN_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned choices)
{
    unsigned bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= unsigned((1ULL * high << 32 | low) >> 8 * (choices >> 4 * i & 7) & 255) << 8 * i;
    return bytes;
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
// clang-format on
