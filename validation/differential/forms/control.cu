// Branches and calls.
#include "form.cuh"

// clang-format off
// The active mask shows where lanes part and meet.
BODY(u32, branch_masks, u32 seen = 0; if (a & 1) { seen = __activemask(); if (b & 1) seen ^= in[b & 15] + __activemask(); } return seen * 3 + __activemask())
BODY(u32, loop_masks, u32 seen = 0; for (u32 i = 0; i < (a & 15); ++i) { seen = seen * 5 + __activemask(); if ((b >> i & 7) == 0) break; } return seen + __activemask())
BODY(u32, switch_table, switch (a & 7) { case 0: return u32(in[b & 7]); case 1: return b / (c | 1); case 2: return __activemask(); case 3: return u32(in[c & 63]) * 3; case 4: return b % 77; case 5: return u32(in[5] >> (b & 31)); case 6: return __brev(c); default: return u32(sqrtf(b)); })
__device__ __noinline__ u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ u32 triple(u32 n) { return 3 * n; }
__device__ u32 (*functions[])(u32) = {fibonacci, triple};
FORM(u32, calls, functions[a & 1](b & 7))

// A counter for each warp shows in what order its paths run.
__shared__ u32 turns[4];
__device__ inline u32 note(u32 seen) { u32 turn; asm volatile("ld.shared.u32 %0, [%1];" : "=r"(turn) : "r"(u32(__cvta_generic_to_shared(turns + threadIdx.x / 32))) : "memory"); turns[threadIdx.x / 32] = turn + 1; asm volatile("" ::: "memory"); return (seen * 31 + turn) ^ __activemask(); }
#define ORDER(name, ...) BODY(u32, order_of_##name, turns[threadIdx.x / 32] = 0; __syncthreads(); u32 seen = 0; __VA_ARGS__; return note(seen))
ORDER(branches, if (a & 1) { seen = note(b / (c | 1)); if (b & 2) seen = note(seen % (a | 8)); } else { seen = note(c % (b | 4)); if (c & 4) seen = note(seen / (b | 2)); })
ORDER(loop_exits, for (u32 i = 0; i < (a & 15); ++i) { seen = note(seen); if ((b >> i & 7) == 0) { seen = note(seen / (c | 1)); break; } if (c >> i & 1) continue; seen = note(seen % (b | 1)); })
ORDER(returns, for (u32 i = 0; i < (a & 7); ++i) { for (u32 j = 0; j < (b & 3); ++j) { if ((c >> (i + j) & 15) == 1) return note(seen / (a | 1)); seen = note(seen); } })
template <u32 factor> __device__ __noinline__ u32 scaled(u32 seen) { return note(seen * factor); }
__device__ u32 (*scalings[])(u32) = {scaled<3>, scaled<5>, scaled<7>, scaled<9>};
ORDER(indirect_calls, seen = scalings[a % 7 & 3](b))
