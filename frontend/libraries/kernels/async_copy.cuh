// cp.async, and the pipeline of stages in shared memory that it fills.
#pragma once

extern __shared__ __align__(1024) char shared_memory[];

__device__ inline unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// Writes zeros, and reads nothing, unless the source `is_present`.
template <int kBytes>
__device__ void copy_async(unsigned target, const void* source, bool is_present) {
#define COPY(cache)                                                              \
  asm volatile("{ .reg .pred absent; setp.eq.b32 absent, %3, 0; cp.async." cache \
               ".shared.global [%0], [%1], %2, absent; }" ::"r"(target),         \
               "l"(source), "n"(kBytes), "r"(int{is_present}))
  if constexpr (kBytes == 16) {
    COPY("cg");
  } else {
    COPY("ca");
  }
#undef COPY
}

/// Calls `load(stage)` for each of `steps` in turn, and `use(stage)` once that has arrived.
template <int kStages, class Load, class Use>
__device__ void run_pipeline(int steps, Load load, Use use) {
  int loading = 0, using_ = 0;
#pragma unroll 1
  for (int step = 1 - kStages; step < steps; ++step) {
    if (step >= 0) {
      asm volatile("cp.async.wait_group %0;" ::"n"(kStages - 2) : "memory");
      __syncthreads();
    }
    if (step + kStages - 1 < steps) load(loading);
    asm volatile("cp.async.commit_group;" ::: "memory");
    loading = loading + 1 == kStages ? 0 : loading + 1;
    if (step < 0) continue;
    use(using_);
    using_ = using_ + 1 == kStages ? 0 : using_ + 1;
  }
}
