// Blocks that wait for each other: at a flag, at a counter, and at locks.
// Polls or races: relay, counter_barrier, lane_locks
#include "microbench.cuh"

__global__ void relay(volatile int* flags) {
  while (blockIdx.x > 0 && flags[(blockIdx.x - 1) * 1056] == 0) {
  }
  flags[blockIdx.x * 1056] = 1;
}

template <int Blocks>
__global__ void counter_barrier(volatile int* count, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    atomicAdd(const_cast<int*>(count), 1);
    while (*count < round * Blocks) {
    }
  }
}

/// Each lane takes a lock that it shares with the same lane of other warps. The lanes that get theirs go on.
template <int Lanes>
__global__ void lane_locks(int* locks) {
  int* lock = locks + threadIdx.x * 1056;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  DeviceArray<int> flags(kSms * 1056), counts(2 * 1056), locks(32 * 1056);
  relay<<<kSms, 1>>>(flags);
  counter_barrier<8><<<8, 1>>>(counts, 32);
  counter_barrier<kSms><<<kSms, 1>>>(counts + 1056, 32);
  lane_locks<1><<<32, 1>>>(locks);
  lane_locks<32><<<32, 32>>>(locks);
  finish();
}
