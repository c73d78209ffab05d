// The rarer of CUDA's types and functions, for the host's C++ compiler. They need not vectorise.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the names are CUDA's.
// clang-format off
SWELL_VECTOR_TYPES(signed char, char)        SWELL_VECTOR_TYPES(short, short)
SWELL_VECTOR_TYPES(unsigned short, ushort)   SWELL_VECTOR_TYPES(long, long)
SWELL_VECTOR_TYPES(unsigned long, ulong)     SWELL_VECTOR_TYPES(long long, longlong)
SWELL_VECTOR_TYPES(unsigned long long, ulonglong)
struct dim3 { unsigned x, y, z; dim3(unsigned a = 1, unsigned b = 1, unsigned c = 1) : x(a), y(b), z(c) {} };

namespace std { template <class T> class initializer_list { // for (float side : {-1.f, 1.f})
    const T *first; size_t count;
public:
    constexpr const T *begin() const { return first; }
    constexpr const T *end() const { return first + count; }
}; }

extern "C" void *malloc(size_t bytes);
extern "C" void free(void *memory);
extern "C" void *memcpy(void *to, const void *from, size_t bytes);
extern "C" void *memset(void *to, int byte, size_t bytes);
template <class T> inline T __ldg(const T *address) { return *address; }

SWELL_LIBM_1(lgamma, SWELL_SCALAR)  SWELL_LIBM_1(logb, SWELL_SCALAR)  SWELL_LIBM_1(y0, SWELL_SCALAR)
SWELL_LIBM_1(y1, SWELL_SCALAR)      SWELL_LIBM_2(nextafter, SWELL_SCALAR)

// Newton's method, on the logarithm of erfc.
inline double erfcinv(double y)
{
    double tail = min(y, 2 - y), x = sqrt(-log(tail));
    for (int i = 0; i < 6 && tail > 0; i++)
        x += log(erfc(x) / tail) * erfc(x) * exp(x * x) / M_2_SQRTPI;
    return y > 1 ? -x : x;
}
inline double erfinv(double y) { return copysign(erfcinv(1 - fabs(y)), y); }
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline double normcdfinv(double y) { return -M_SQRT2 * erfcinv(2 * y); }
inline double rcbrt(double x) { return 1 / cbrt(x); }
inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline void sincospi(double x, double *s, double *c) { *s = sinpi(x); *c = cospi(x); }
#define SWELL_FOR_FLOATS(name) inline float name##f(float x) { return float(name(double(x))); }
SWELL_FOR_FLOATS(erfcinv) SWELL_FOR_FLOATS(erfinv) SWELL_FOR_FLOATS(normcdf) SWELL_FOR_FLOATS(normcdfinv)

#define SWELL_EXTRA_MATHS(T, f, letter)                                                            \
    inline T nan##f(const char *) { return T(NAN); }                                               \
    T jn##f(int order, T x) SWELL_SCALAR(jn##f);                                                        \
    T yn##f(int order, T x) SWELL_SCALAR(yn##f);                                                        \
    inline int ilogb##f(T x) { return __builtin_ilogb##f(x); }                                     \
    inline T scalbn##f(T x, int power) { return ldexp##f(x, power); }                              \
    inline T remquo##f(T x, T y, int *quotient) { return __builtin_remquo##f(x, y, quotient); }    \
    inline long long llround##f(T x) { return lround##f(x); }                                      \
    inline long long llrint##f(T x) { return lrint##f(x); }                                        \
    inline T norm4d##f(T x, T y, T z, T w) { return sqrt(x * x + y * y + z * z + w * w); }         \
    inline T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); }                  \
    inline T __##letter##add_rn(T x, T y) { return x + y; }                                        \
    inline T __##letter##sub_rn(T x, T y) { return x - y; }                                        \
    inline T __##letter##mul_rn(T x, T y) { return x * y; }
SWELL_EXTRA_MATHS(float, f, f)
SWELL_EXTRA_MATHS(double, , d)
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
inline float __double2float_rn(double x) { return float(x); }
inline float __tanhf(float x) { return tanhf(x); }

// As on a GPU, what does not fit becomes the nearest that does, and NaN becomes 0.
#define SWELL_CONVERT(name, To, rounding, least, most)                                             \
    inline To name(double x) { return x != x ? 0 : To(min(max(rounding(x), least), most)); }
#define SWELL_ROUNDINGS(name, To, least, most)                                                     \
    SWELL_CONVERT(name##_rn, To, rint, least, most)  SWELL_CONVERT(name##_rz, To, trunc, least, most) \
    SWELL_CONVERT(name##_rd, To, floor, least, most) SWELL_CONVERT(name##_ru, To, ceil, least, most)
SWELL_ROUNDINGS(__float2uint, unsigned, 0.0, 0xffffffff.p0)
SWELL_ROUNDINGS(__double2uint, unsigned, 0.0, 0xffffffff.p0)
SWELL_ROUNDINGS(__double2int, int, -0x1p31, 0x7fffffff.p0)
SWELL_SAME_BITS(__double_as_longlong, double, long long)
SWELL_SAME_BITS(__longlong_as_double, long long, double)

inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }
inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }
inline int __popcll(uint64_t x) { return __builtin_popcountl(x); }
inline int __clzll(int64_t x) { return x ? __builtin_clzl(x) : 64; }
inline int __ffsll(int64_t x) { return __builtin_ffsl(x); }
inline uint64_t __brevll(uint64_t x) { return uint64_t(__brev(uint(x))) << 32 | __brev(uint(x >> 32)); }
inline int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
inline uint __umul24(uint x, uint y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return int(1L * x * y >> 32); }
inline int64_t __mul64hi(int64_t x, int64_t y) { return int64_t(__int128_t(x) * y >> 64); }
inline uint64_t __umul64hi(uint64_t x, uint64_t y) { return uint64_t(__uint128_t(x) * y >> 64); }
inline int __hadd(int x, int y) { return int((0L + x + y) >> 1); }
inline int __rhadd(int x, int y) { return int((1L + x + y) >> 1); }
inline uint __sad(int x, int y, uint sum) { return uint(abs(0L + x - y)) + sum; }
inline uint __usad(uint x, uint y, uint sum) { return max(x, y) - min(x, y) + sum; }
inline uint __funnelshift_r(uint low, uint high, uint by) { return uint((1UL * high << 32 | low) >> by % 32); }
inline uint __funnelshift_l(uint low, uint high, uint by) { return uint((1UL * high << 32 | low) << by % 32 >> 32); }
inline uint __byte_perm(uint low, uint high, uint choices)
{
    uint bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= uint((1UL * high << 32 | low) >> 8 * (choices >> 4 * i & 7) & 255) << 8 * i;
    return bytes;
}
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
