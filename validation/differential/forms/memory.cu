// Loads, stores and atomics in every space.
#include <cuda/atomic>

#include "form.cuh"

// clang-format off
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
BODY(u32, hints, u64 policy; u32 value; asm volatile("createpolicy.fractional.L2::evict_last.b64 %0, 0.5;" : "=l"(policy)); asm volatile("prefetch.global.L2 [%0];" ::"l"(in + (b & 63)));
     asm volatile("ld.global.L1::no_allocate.L2::cache_hint.L2::256B.u32 %0, [%1], %2;" : "=r"(value) : "l"(in + (a & 63)), "l"(policy)); __stwt(cell, u64(value)); __stcs(cell, *cell + 1); return __ldca(cell))
BODY(u32, short_swap, *cell = a; auto* word = reinterpret_cast<unsigned short*>(cell) + (b & 1); return atomicCAS(word, *word ^ (b & 2), c) + __ldcg(cell))
#if __CUDA_ARCH__ >= 900
BODY(f32, atomic_vector, *cell = bits<u64>(make_float2(a, b)); atomicAdd(reinterpret_cast<float2*>(cell), make_float2(c, a)); return __ldcv(cell))
BODY(h2, atomic_maximum, *cell = bits<u32>(a) * 0x100000001; asm volatile("red.global.v2.f16x2.max.noftz [%0], {%1, %2};" ::"l"(cell), "r"(bits<u32>(b)), "r"(bits<u32>(c)) : "memory"); return __ldcv(cell))
BODY(u64, atomic_128, __shared__ __int128 box[128]; __int128* word = box + threadIdx.x; *word = __int128(a) << 60; const __int128 old = atomicCAS(word, __int128(b) << 60, __int128(c) << 9); return u64(old >> 50) + u64(atomicExch(word, old) >> 20))
#endif
