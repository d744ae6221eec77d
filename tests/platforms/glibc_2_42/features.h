// With math.h, this makes an older glibc look like version 2.42.
#include_next <features.h>
#undef __GLIBC_MINOR__
#define __GLIBC_MINOR__ 42
