#pragma once

// clang-format off
#define CUDART_PI          3.14159265358979323846
#define CUDART_PIO2        1.57079632679489661923
#define CUDART_PIO4        0.78539816339744830962
#define CUDART_2_OVER_PI   0.63661977236758134308
#define CUDART_SQRT_TWO    1.41421356237309504880
#define CUDART_SQRT_HALF   0.70710678118654752440
#define CUDART_SQRT_2PI    2.50662827463100050242
#define CUDART_THIRD       0.33333333333333333333
#define CUDART_LN2         0.69314718055994530942
#define CUDART_LNT         2.30258509299404568402
#define CUDART_L2E         1.44269504088896340736
#define CUDART_INF         __builtin_inf()
#define CUDART_NAN         __builtin_nan("")

#define CUDART_PI_F         ((float)CUDART_PI)
#define CUDART_PIO2_F       ((float)CUDART_PIO2)
#define CUDART_PIO4_F       ((float)CUDART_PIO4)
#define CUDART_2_OVER_PI_F  ((float)CUDART_2_OVER_PI)
#define CUDART_SQRT_TWO_F   ((float)CUDART_SQRT_TWO)
#define CUDART_SQRT_HALF_F  ((float)CUDART_SQRT_HALF)
#define CUDART_THIRD_F      ((float)CUDART_THIRD)
#define CUDART_LN2_F        ((float)CUDART_LN2)
#define CUDART_LNT_F        ((float)CUDART_LNT)
#define CUDART_L2E_F        ((float)CUDART_L2E)
#define CUDART_ZERO_F       0.0F
#define CUDART_ONE_F        1.0F
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_NORM_HUGE_F  __FLT_MAX__
#define CUDART_INF_F        __builtin_inff()
#define CUDART_NAN_F        __builtin_nanf("")
// clang-format on
