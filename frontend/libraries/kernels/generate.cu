// Random numbers. Each stream has a thread, or with MTGP32 a block.
// Defined by the host: ENGINE, DISTRIBUTION and the type NUMBER; THREADS.
#include "generators.hpp"

using namespace warpsim::libraries;
constexpr Distribution kDistribution = Distribution::DISTRIBUTION;

template <class Engine>
__device__ void generate(const Draws& draws) {
  const unsigned turn = blockIdx.x * THREADS + threadIdx.x;
  if (turn < draws.streams) run_stream<Engine, kDistribution, NUMBER>(draws, turn);
}

template <>
__device__ void generate<Mtgp32>(const Draws& draws) {
  __shared__ Mtgp32 engine;
  const auto copy = [](Mtgp32& target, const Mtgp32& source) {
    for (unsigned i = threadIdx.x; i < sizeof(Mtgp32) / 4; i += THREADS)
      reinterpret_cast<unsigned*>(&target)[i] = reinterpret_cast<const unsigned*>(&source)[i];
    __syncthreads();
  };
  Mtgp32& state = static_cast<Mtgp32*>(draws.states)[(draws.first_turn + blockIdx.x) % draws.streams];
  copy(engine, state);
  for (Count turn = blockIdx.x; turn < draws.turns(THREADS); turn += draws.streams) {
    draws.store<kDistribution>(turn * THREADS + threadIdx.x, engine.draw<kDistribution, NUMBER>(threadIdx.x));
    __syncthreads();
    if (threadIdx.x == 0 && draws.completes(turn, THREADS)) engine.start += THREADS;
    __syncthreads();
  }
  copy(state, engine);
}

extern "C" __global__ void __launch_bounds__(THREADS) KERNEL(const __grid_constant__ Draws draws) {
  generate<ENGINE>(draws);
}
