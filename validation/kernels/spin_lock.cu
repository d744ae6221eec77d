// Plain additions under locks, taken by one thread of each block and then by every lane of every warp.
// Family: synchronisation
// Polls or races: deposit
#include "harness.cuh"

__global__ void deposit(int spacing, const int* accounts, int* locks, volatile int* balances) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread % spacing != 0) return;
  const int account = accounts[thread];
  while (atomicCAS(&locks[account], 0, 1) != 0) {
  }
  __threadfence();
  balances[account] = balances[account] + thread;
  __threadfence();
  atomicExch(&locks[account], 0);
}

void run(int spacing, int count) {
  const int blocks = 64, threads = 64;
  const auto accounts = Random().integers<int>(blocks * threads, 0, count - 1);
  DeviceArray<int> device_accounts(accounts), locks(count), balances(count);

  deposit<<<blocks, threads>>>(spacing, device_accounts, locks, balances.data());
  std::vector<int> expected(count);
  for (int thread = 0; thread < blocks * threads; thread += spacing) expected[accounts[thread]] += thread;
  check("deposit", balances, expected);
}

int main() {
  run(64, 4);
  run(1, 1024);
}
