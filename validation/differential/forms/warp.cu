// Exchanges between lanes and between warps.
#include "form.cuh"

// clang-format off
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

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
#if __CUDA_ARCH__ >= 900
PTX(u32, elect, "elect.sync d|p, -1")
#endif
