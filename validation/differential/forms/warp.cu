// Exchanges between lanes, barriers, memory and control flow.
#include "form.cuh"

// clang-format off
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
namespace cg = cooperative_groups;
#pragma nv_diag_suppress static_var_with_dynamic_init

PTX(u32, shfl_sync_idx_b32, "shfl.sync.idx.b32 d|p, a, b, 0x1f, -1")
PTX(u32, shfl_sync_down_b32, "shfl.sync.down.b32 d|p, a, b, 0x1f, -1")
PTX(u32, shfl_sync_bfly_b32, "shfl.sync.bfly.b32 d|p, a, b, 0x1f, -1")
PTX(u32, shfl_up, "shfl.sync.up.b32 d|p, a, b, 0, -1")
FORM(u32, shfl_segments, __shfl_sync(~0U, a, b, 8) + __shfl_up_sync(~0U, b, 3, 16) + __shfl_down_sync(~0U, c, 2, 4) + __shfl_xor_sync(~0U, a, 9, 8))
FORM(u32, votes, __ballot_sync(~0U, a > b) + __any_sync(~0U, a == c) + 2 * __all_sync(~0U, a != 1) + 4 * __uni_sync(~0U, b > 9))
FORM(u32, match_any, __match_any_sync(~0U, a & 3))
FORM(u64, match_any, __match_any_sync(~0U, a & 0x100000001))
BODY(u32, match_all, int same; return __match_all_sync(~0U, a, &same) + 5 * same)
PTX(u32, redux_sync_add_s32, "redux.sync.add.s32 d, a, -1")
PTX(u32, redux_sync_min_s32, "redux.sync.min.s32 d, a, -1")
PTX(u32, redux_sync_max_u32, "redux.sync.max.u32 d, a, -1")
PTX(u32, redux_sync_and_b32, "redux.sync.and.b32 d, a, -1")
PTX(u32, redux_sync_or_b32, "redux.sync.or.b32 d, a, -1")
PTX(u32, redux_sync_xor_b32, "redux.sync.xor.b32 d, a, -1")
PTX(u32, movmatrix, "movmatrix.sync.aligned.m8n8.trans.b16 d, a")
PTX(u32, lane_masks, "mov.u32 a, %%lanemask_lt; mov.u32 b, %%lanemask_ge; mov.u32 c, %%lanemask_eq; mad.lo.u32 d, a, b, c; mov.u32 a, %%lanemask_le; mov.u32 b, %%lanemask_gt; mad.lo.u32 d, a, b, d")
FORM(u32, block_votes, __syncthreads_count(a > b) + 1000 * __syncthreads_or(a == 7) + 2000 * __syncthreads_and(b != 3))
BODY(u32, half_warps, const u32 mask = __ballot_sync(~0U, a & 1); return a & 1 ? __reduce_add_sync(mask, b) : __shfl_sync(~mask, c, __ffs(~mask) - 1))
BODY(u32, own_masks, const u32 mask = __match_any_sync(~0U, b & 3); return __reduce_max_sync(mask, a) + __ballot_sync(mask, c & 1) + __shfl_sync(mask, c, __ffs(mask) - 1))
BODY(u32, tiles, const auto tile = cg::tiled_partition<8>(cg::this_thread_block()); return cg::reduce(tile, a, cg::plus<u32>()) + cg::inclusive_scan(tile, b))
BODY(u32, partitions, const auto part = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), b % 3); return cg::exclusive_scan(part, a) + part.size())
BODY(u32, named_barrier, __shared__ u32 box[128]; const u32 t = threadIdx.x; box[t] = a; asm volatile("bar.sync %0, 64;" ::"r"(1 + t / 64) : "memory"); return box[t ^ 32])

// The active mask shows where lanes part and meet.
BODY(u32, branch_masks, u32 seen = 0; if (a & 1) { seen = __activemask(); if (b & 1) seen ^= in[b & 15] + __activemask(); } return seen * 3 + __activemask())
BODY(u32, loop_masks, u32 seen = 0; for (u32 i = 0; i < (a & 15); ++i) { seen = seen * 5 + __activemask(); if ((b >> i & 7) == 0) break; } return seen + __activemask())
BODY(u32, switch_table, switch (a & 7) { case 0: return u32(in[b & 7]); case 1: return b / (c | 1); case 2: return __activemask(); case 3: return u32(in[c & 63]) * 3; case 4: return b % 77; case 5: return u32(in[5] >> (b & 31)); case 6: return __brev(c); default: return u32(sqrtf(b)); })
__device__ __noinline__ u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ u32 triple(u32 n) { return 3 * n; }
__device__ u32 (*functions[])(u32) = {fibonacci, triple};
FORM(u32, calls, functions[a & 1](b & 7) + __activemask())
__constant__ short table[8] = {3, -1, 4, -1, 5, -9, 2, -6};
FORM(u32, constant_table, table[a & 7] + reinterpret_cast<const std::uint8_t*>(table)[b & 15])
BODY(u32, local_array, std::int8_t list[40]; for (int i = 0; i < 40; ++i) list[i] = a * i; list[b % 40] = 1; return int(list[c % 40]))
__device__ __noinline__ u32 touch(u32* word, u32 value) { const u32 old = *word; *word = value; return old + 2 * __isShared(word) + 4 * __isLocal(word) + 8 * __isGlobal(word); }
BODY(u32, generic, __shared__ u32 box[128]; u32 own = b; box[threadIdx.x] = c; *cell = a; u32* word = a % 3 == 0 ? &own : a % 3 == 1 ? box + threadIdx.x : reinterpret_cast<u32*>(cell); const u32 old = touch(word, 9); return old + own + box[threadIdx.x])
BODY(u64, narrow_loads, const auto* bytes = reinterpret_cast<const std::int8_t*>(in); return bytes[a & 1023] + __ldcg(reinterpret_cast<const short*>(bytes) + (b & 511)) + __ldcv(reinterpret_cast<const unsigned short*>(bytes) + (c & 511)) + __ldcs(reinterpret_cast<const uint4*>(in) + (c & 255)).w + __ldlu(in + 1))

// Each thread has a word to itself, in global memory, in shared memory, and behind a generic pointer.
template <class T, class Update>
__device__ u64 everywhere(u64* cell, T first, Update update) {
  __shared__ T box[128];
  T* const global = reinterpret_cast<T*>(cell);
  T* volatile either = threadIdx.x % 2 ? global : box + threadIdx.x;
  u64 seen = 0;
  const auto visit = [&](T* word) {
    *word = first;
    seen = seen * 31 + bits<u64>(update(word));
    __syncwarp();
    seen = seen * 31 + bits<u64>(*word);
    update(word);
    __syncwarp();
    seen = seen * 31 + bits<u64>(*word);
  };
  visit(global);
  visit(box + threadIdx.x);
  visit(either);
  return seen;
}
#define ATOMIC(kind, name, ...) FORM(kind, name, everywhere(cell, a, [&](kind* word) { return name(word, __VA_ARGS__); }))
ATOMIC(u32, atomicAdd, b)
ATOMIC(u32, atomicExch, b)
ATOMIC(u32, atomicMin, b)
ATOMIC(u32, atomicInc, b)
ATOMIC(u32, atomicDec, b)
ATOMIC(u32, atomicAnd, b)
ATOMIC(u32, atomicOr, b)
ATOMIC(u32, atomicXor, b)
ATOMIC(s32, atomicMin, b)
ATOMIC(s32, atomicMax, b)
ATOMIC(u64, atomicAdd, b)
ATOMIC(u64, atomicExch, b)
ATOMIC(u64, atomicMax, b)
ATOMIC(u64, atomicXor, b)
ATOMIC(s64, atomicMin, b)
ATOMIC(f32, atomicAdd, b)
ATOMIC(f64, atomicAdd, b)
ATOMIC(h2, atomicAdd, b)
ATOMIC(b2, atomicAdd, b)
ATOMIC(u32, atomicCAS, b, c)
ATOMIC(u64, atomicCAS, b, c)
FORM(h2, atomic_scalar, everywhere(cell, a, [&](h2* word) { return atomicAdd(&word->y, b.x); }))
BODY(u32, contended, __shared__ u32 sum; __shared__ u64 wide; sum = wide = 0; __syncthreads(); atomicAdd(&sum, 1); atomicAdd(&sum, a); atomicMax(&wide, u64(b) << 9); __syncthreads(); return sum + wide)
using Lock = cuda::atomic<u32, cuda::thread_scope_block>;
__device__ __noinline__ void add_under(Lock& held, u32& sum, u32 value) { while (held.exchange(1, cuda::memory_order_acquire)) {} sum += value; held.store(0, cuda::memory_order_release); }
BODY(u32, lock, __shared__ Lock held; __shared__ u32 sum; held = sum = 0; __syncthreads(); add_under(held, sum, a); __syncthreads(); return sum)

#define STAGE __shared__ uint4 box[128]; const u32 t = threadIdx.x, own = __cvta_generic_to_shared(box + t); box[t] = make_uint4(a, b, c, a + b); __syncwarp()
BODY(u32, ldmatrix_x4, STAGE; u32 r[4]; asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(own)); return r[0] + 3 * r[1] + 5 * r[2] + 7 * r[3])
BODY(u32, ldmatrix_x2_trans, STAGE; u32 r[2]; asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(r[0]), "=r"(r[1]) : "r"(own)); return r[0] + 3 * r[1])
BODY(u32, copy_zero_fill, STAGE; asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(own), "l"(in + 2 * t), "r"(b % 17) : "memory"); return box[t].x + 3 * box[t].y + 5 * box[t].z + 7 * box[t].w)
BODY(u32, copy_or_zero, STAGE; asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 4, %2; cp.async.wait_all;" ::"r"(own), "l"(in + t), "r"(b & 1 ? 4 : 0) : "memory"); return box[t].x)
BODY(u32, barrier_copy, __shared__ cuda::barrier<cuda::thread_scope_block> ready; __shared__ alignas(16) u64 box[128]; if (threadIdx.x == 0) init(&ready, 128); __syncthreads(); u64 sum = 0;
     for (int i = 0; i < 3; ++i) { cuda::memcpy_async(cg::this_thread_block(), box, in + 128 * i, cuda::aligned_size_t<16>(1024), ready); ready.arrive_and_wait(); sum += box[a & 127]; ready.arrive_and_wait(); } return sum)
BODY(u32, pipeline, __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state; __shared__ u64 box[2][128]; const auto block = cg::this_thread_block(); auto pipe = cuda::make_pipeline(block, &state); u64 sum = 0;
     for (int i = 0; i < 5; ++i) { pipe.producer_acquire(); cuda::memcpy_async(block, box[i % 2], in + 128 * i, sizeof box[0], pipe); pipe.producer_commit(); pipe.consumer_wait(); sum += box[i % 2][a & 127]; pipe.consumer_release(); } return sum)
BODY(u32, barrier_drop, __shared__ cuda::barrier<cuda::thread_scope_block> meet; __shared__ u32 sum; if (threadIdx.x == 0) init(&meet, 128), sum = 0; __syncthreads(); atomicAdd(&sum, a);
     if (threadIdx.x % 4 == 0) { meet.arrive_and_drop(); return 0U; } meet.wait(meet.arrive()); meet.arrive_and_wait(); return sum)
#if __CUDA_ARCH__ >= 900
BODY(u32, stmatrix, STAGE; asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%1};" ::"r"(own), "r"(a), "r"(b), "r"(c) : "memory"); __syncwarp(); return box[t].x + 3 * box[t].y + 5 * box[t].z + 7 * box[t].w)
PTX(u32, elect, "elect.sync d|p, -1")
BODY(u32, bulk_store, STAGE; asm volatile("fence.proxy.async;" ::: "memory"); __syncthreads(); if (t == 0) asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(cell), "r"(own) : "memory"); __syncthreads(); return __ldcv(cell))
BODY(f32, atomic_vector, *cell = bits<u64>(make_float2(a, b)); atomicAdd(reinterpret_cast<float2*>(cell), make_float2(c, a)); return __ldcv(cell))
#endif
