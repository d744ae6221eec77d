// Launches from the device, where they meet warpsim's own features and limits.
#include <string>

#include "cases.cuh"

__global__ void keep(long long* place, long long value) { *place = value; }
__global__ void pass_time_on(long long* times) {
  const long long start = clock64();
  keep<<<1, 1>>>(times + 1, 0);
  keep<<<1, 1>>>(times + 2, times[0] = clock64() - start);
}

__global__ void set_flag(volatile int* flag) { *flag = 1; }
__global__ void await_child(volatile int* flag) {
  set_flag<<<1, 1>>>(flag);
  while (*flag == 0) continue;
}

__global__ void launch_too_large(int* flag) { set_flag<<<1, 2048>>>(flag); }
__global__ void launch_stray() { set_flag<<<1, 1>>>(nullptr); }
__global__ void fill_stray(int* flag) { cudaMemsetAsync(flag, 0, 1 << 20); }
__global__ void launch_graph(cudaGraphExec_t graph) { cudaGraphLaunch(graph, cudaStreamGraphFireAndForget); }

// The blocks race, so the launch is undone and runs again.
__global__ void launch_while_racing(int* numbers) {
  numbers[1 + blockIdx.x] = numbers[2 - blockIdx.x] + 1;
  append<<<1, 1>>>(numbers, 7);
}

__global__ void two_generations(int* number) { launch_while_racing<<<2, 1>>>(number); }

int main(int, char** arguments) {
  const std::string name = arguments[1];
  int* numbers = zeros(8);
  if (name == "clock") {
    long long times[3];
    pass_time_on<<<1, 1>>>(reinterpret_cast<long long*>(numbers));
    ok(cudaMemcpy(times, numbers, sizeof times, cudaMemcpyDeviceToHost));
    expect(times[0] > 10'000 && times[2] == times[0]);
  }
  if (name == "tree") {
    append<<<1, 1>>>(numbers, 1);
    two_generations<<<1, 1>>>(numbers);
    append<<<1, 1>>>(numbers, 2);
    expect(read(numbers) == 1772);
  }
  if (name == "await") await_child<<<1, 1>>>(numbers);
  if (name == "large") launch_too_large<<<1, 1>>>(numbers);
  if (name == "stray") launch_stray<<<1, 1>>>();
  if (name == "fill") fill_stray<<<1, 1>>>(numbers);
  if (name == "graph") launch_graph<<<1, 1>>>(nullptr);
  ok(cudaDeviceSynchronize());
  return failures;
}
