// Matrix loads, asynchronous copies and mbarriers.
#include <cooperative_groups.h>

#include <cuda/barrier>
#include <cuda/pipeline>

#include "form.cuh"

// clang-format off
namespace cg = cooperative_groups;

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
#define BARRIER STAGE; __shared__ u64 word; const u32 bar = __cvta_generic_to_shared(&word); if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(bar) : "memory"); __syncthreads()
#define AWAIT(phase) asm volatile("{ .reg .pred p; again: mbarrier.test_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::"r"(bar), "r"(phase) : "memory")
BODY(u32, copy_arrives, BARRIER; asm volatile("cp.async.ca.shared.global [%0], [%1], 8; cp.async.mbarrier.arrive.noinc.shared.b64 [%2];" ::"r"(own), "l"(in + t), "r"(bar) : "memory"); AWAIT(0); return box[127 - t].x)
BODY(u32, pending_count, BARRIER; u32 pending = 0; if (t == 0) asm volatile("{ .reg .b64 s; mbarrier.arrive.noComplete.shared.b64 s, [%1], 5; mbarrier.arrive.noComplete.shared.b64 s, [%1], 2; mbarrier.pending_count.b64 %0, s; }" : "=r"(pending) : "r"(bar) : "memory"); return pending)
#if __CUDA_ARCH__ >= 900
BODY(u32, expected_bytes, BARRIER; if (t == 5) asm volatile("mbarrier.expect_tx.shared.b64 [%0], 48; mbarrier.complete_tx.shared.b64 [%0], 32;" ::"r"(bar) : "memory");
     if (t == 5) asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 2032; fence.proxy.async; cp.async.bulk.prefetch.L2.global [%2], 2048; cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 2048, [%0];" ::"r"(bar), "r"(own - 80), "l"(in) : "memory");
     else if (t % 32 == 0) asm volatile("mbarrier.arrive.shared.b64 _, [%0], %1;" ::"r"(bar), "r"(t == 0 ? 31 : 32) : "memory"); AWAIT(0); return box[a & 127].z)
#define BULK_REDUCTION(kind, name, text) BODY(kind, bulk_##name, __shared__ alignas(16) u64 box[128]; *cell = bits<u64>(a); box[threadIdx.x] = bits<u64>(b); asm volatile("fence.proxy.async;" ::: "memory"); __syncthreads(); \
     if (threadIdx.x == 0) asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." text " [%0], [%1], 1024; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(cell), "r"(u32(__cvta_generic_to_shared(box))) : "memory"); __syncthreads(); return __ldcv(cell))
BULK_REDUCTION(f32, add, "add.f32")
BULK_REDUCTION(f64, add, "add.f64")
BULK_REDUCTION(h2, add, "add.noftz.f16")
BULK_REDUCTION(b2, maximum, "max.bf16")
BULK_REDUCTION(u64, add, "add.u64")
BULK_REDUCTION(u64, minimum, "min.s32")
BULK_REDUCTION(u64, xor, "xor.b64")
BODY(u32, stmatrix, STAGE; asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%2,%3,%1};" ::"r"(own), "r"(a), "r"(b), "r"(c) : "memory"); __syncwarp(); return box[t].x + 3 * box[t].y + 5 * box[t].z + 7 * box[t].w)
BODY(u32, bulk_store, STAGE; asm volatile("fence.proxy.async;" ::: "memory"); __syncthreads(); if (t == 0) asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(cell), "r"(own) : "memory"); __syncthreads(); return __ldcv(cell))
#endif
