// Hopper's PTX instructions, for programs that use them without a library: mbarriers, TMA and clusters.
#pragma once

#include <cuda.h>

#include "harness.cuh"

__device__ inline unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

/// The block's dynamic shared memory, which is aligned for any swizzle if the kernel has no static one.
template <class T>
__device__ T& dynamic_shared() {
  extern __shared__ __align__(1024) char memory[];
  return *reinterpret_cast<T*>(memory);
}

/// The same place in another block of the cluster.
__device__ inline unsigned in_block(unsigned rank, const void* pointer) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(pointer)), "r"(rank));
  return address;
}

/// Between ordinary writes to shared memory, and TMA or wgmma reading it.
__device__ inline void fence_async() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ inline void sync_threads(int barrier, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

struct Mbarrier {
  std::uint64_t state;

  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals) : "memory");
    fence_async();
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }
  __device__ void arrive_in(unsigned rank) {
    asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(in_block(rank, this)) : "memory");
  }
  __device__ void arrive_expecting(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                 : "memory");
  }
  /// Until that phase has ended. The first is 0, and -1 has ended from the start.
  __device__ void wait(int phase) {
    asm volatile(
        "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared.b64 ended, [%0], %1; @!ended bra again; "
        "}" ::"r"(shared_address(this)),
        "r"(phase & 1)
        : "memory");
  }
};

/// Buffers that one producer fills in turn, and consumers give back.
template <class Buffer, int kStages>
struct Pipeline {
  Buffer buffers[kStages];
  Mbarrier full[kStages], empty[kStages];

  __device__ void init(int consumers) {
    for (int stage = 0; stage < kStages; ++stage) {
      full[stage].init(1);
      empty[stage].init(consumers);
    }
  }
  /// `load(buffer, barrier)` must start copies of the whole buffer.
  template <class Load>
  __device__ void produce(unsigned turn, Load load) {
    const unsigned stage = turn % kStages;
    empty[stage].wait(turn / kStages - 1);
    full[stage].arrive_expecting(sizeof(Buffer));
    load(buffers[stage], full[stage]);
  }
  __device__ Buffer& consume(unsigned turn) {
    full[turn % kStages].wait(turn / kStages);
    return buffers[turn % kStages];
  }
  __device__ void release(unsigned turn) { empty[turn % kStages].arrive(); }
};

__device__ inline void load_bytes(void* target, const void* source, unsigned bytes, Mbarrier& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
          shared_address(target)),
      "l"(source), "r"(bytes), "r"(shared_address(&barrier))
      : "memory");
}

/// To the same place in another block, whose mbarrier counts the bytes.
__device__ inline void send_bytes(unsigned rank, void* target, const void* source, unsigned bytes,
                                  Mbarrier& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
          in_block(rank, target)),
      "r"(shared_address(source)), "r"(bytes), "r"(in_block(rank, &barrier))
      : "memory");
}

__device__ inline void send_word(unsigned rank, void* target, unsigned word, Mbarrier& barrier) {
  asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];" ::"r"(
                   in_block(rank, target)),
               "r"(word), "r"(in_block(rank, &barrier))
               : "memory");
}

__device__ inline void load_tile(void* tile, const CUtensorMap& map, int x, int y, Mbarrier& barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], "
      "[%4];" ::"r"(shared_address(tile)),
      "l"(&map), "r"(x), "r"(y), "r"(shared_address(&barrier))
      : "memory");
}

__device__ inline void multicast_tile(void* tile, const CUtensorMap& map, int x, int y, Mbarrier& barrier,
                                      std::uint16_t ranks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(tile)),
      "l"(&map), "r"(x), "r"(y), "r"(shared_address(&barrier)), "h"(ranks)
      : "memory");
}

__device__ inline void store_tile(const CUtensorMap& map, int x, int y, const void* tile) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),
               "r"(x), "r"(y), "r"(shared_address(tile))
               : "memory");
}

/// Closes a group of stores, and waits until all but the last `kPending` groups have read their shared
/// memory.
template <int kPending>
__device__ void commit_stores() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

/// A matrix by rows, in boxes. `swizzled` boxes have rows of 128 bytes.
template <class T>
CUtensorMap matrix_map(T* matrix, unsigned rows, unsigned columns, unsigned box_rows, unsigned box_columns,
                       bool swizzled) {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4);
  const cuuint64_t sizes[]{columns, rows}, stride = columns * sizeof(T);
  const cuuint32_t box[]{box_columns, box_rows}, steps[]{1, 1};
  CUtensorMap map;
  require(cuTensorMapEncodeTiled(
              &map, sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16 : CU_TENSOR_MAP_DATA_TYPE_UINT32, 2,
              matrix, sizes, &stride, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
              swizzled ? CU_TENSOR_MAP_SWIZZLE_128B : CU_TENSOR_MAP_SWIZZLE_NONE,
              CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS,
          "cannot make a tensor map");
  return map;
}

/// With any amount of shared memory. A `cluster` of 0 launches without clusters.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 cluster, int threads, int shared_bytes,
            const Arguments&... arguments) {
  cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config{grid,    dim3(threads), std::size_t(shared_bytes),
                                  nullptr, &size,         cluster.x != 0};
  cuda_check(cudaLaunchKernelEx(&config, kernel, arguments...));
}
