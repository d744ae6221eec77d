/* Programs include cuBLAS by either name. */
#include "cublas_v2.h"
