// nvcc starts every file by including cuda_runtime.h, and finds this one first when warpsim compiles.
//
// glibc 2.42 added rsqrt and rsqrtf, which are noexcept. CUDA 13.0 declares them without that, and nvcc refuses the
// pair in that order. It accepts them if the noexcept declarations come first.
#pragma GCC system_header

#include <features.h>

#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 42) && defined(__cplusplus)
extern "C" double rsqrt(double) __THROW;
extern "C" float rsqrtf(float) __THROW;
#endif
#endif

#include_next <cuda_runtime.h>
