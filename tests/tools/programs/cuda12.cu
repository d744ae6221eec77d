// Asks for the calls of CUDA 12 by their symbols' version, as a program that was built with it does.
#include <cstring>

#include "cases.cuh"

extern "C" {
cudaError_t get_properties(void* properties, int device);
cudaError_t prefetch(const void* start, size_t size, int device, cudaStream_t stream);
cudaError_t describe_pointer(void* attributes, const void* pointer);
}

#ifndef __CUDA_ARCH__
asm(".symver get_properties, cudaGetDeviceProperties_v2@libcudart.so.12");
asm(".symver prefetch, cudaMemPrefetchAsync@libcudart.so.12");
asm(".symver describe_pointer, cudaPointerGetAttributes@libcudart.so.12");
#endif

int main() {
  // The offsets of cudaDeviceProp's members in the header of CUDA 12.9, in words.
  int words[1032 / 4 + 1];
  std::memset(words, -1, sizeof words);
  ok(get_properties(words, 0));
  expect(words[87] == 1980000);   // clockRate
  expect(words[90] == 9);         // major
  expect(words[97] == 132);       // multiProcessorCount
  expect(words[152] == 2619000);  // memoryClockRate
  expect(words[174] == 232448);   // sharedMemPerBlockOptin
  expect(words[193] == 1);        // clusterLaunch
  expect(words[1032 / 4] == -1);

  int* managed = nullptr;
  ok(cudaMallocManaged(&managed, sizeof(int)));
  *managed = 4;
  ok(prefetch(managed, sizeof(int), 0, nullptr));
  ok(cudaMemPrefetchAsync(managed, sizeof(int), {cudaMemLocationTypeDevice, 0}, 0));
  append<<<1, 1>>>(managed, 2);
  ok(prefetch(managed, sizeof(int), cudaCpuDeviceId, nullptr));
  expect(read(managed) == 42);

  words[6] = -1;
  ok(describe_pointer(words, managed));
  expect(words[0] == cudaMemoryTypeManaged && words[6] == -1);
  return failures;
}
