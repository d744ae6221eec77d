// libcudart.so.12 holds the calls that differ in CUDA 12. For all others, its programs get those of CUDA 13.
#pragma once

#include "frontend/runtime/cuda.hpp"

/// Starts the definition of a call that only programs built with CUDA 12 get under this name.
#define WARPSIM_CUDA12(call)                                  \
  asm(".symver cuda12_" #call ", " #call "@libcudart.so.12"); \
  extern "C" [[gnu::visibility("default")]] cudaError_t cuda12_##call
