#include_next <math.h>
extern "C" double rsqrt(double) noexcept;
extern "C" float rsqrtf(float) noexcept;
