// Memory and events that two processes share. It passes on a GPU too.
#include <cuda.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.cuh"

constexpr int kCount = 100;
constexpr size_t kPage = 2 << 20;

struct Handles {
  cudaIpcMemHandle_t small, large;
  cudaIpcEventHandle_t event;
  cudaMemPoolPtrExportData pooled;
  int pool_file, mapped_file;
};

void driver_ok(CUresult result, int line = __builtin_LINE()) {
  ok(static_cast<cudaError_t>(result), __FILE__, line);
}

int* map(CUmemGenericAllocationHandle memory) {
  CUdeviceptr address = 0;
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  driver_ok(cuMemAddressReserve(&address, kPage, 0, 0, 0));
  driver_ok(cuMemMap(address, kPage, 0, memory, 0));
  driver_ok(cuMemSetAccess(address, kPage, &access, 1));
  return reinterpret_cast<int*>(address);
}

/// Appends a 2 to the number in each piece of the parent's memory.
void child() {
  Handles handles{};
  expect(::read(STDIN_FILENO, &handles, sizeof handles) == sizeof handles);
  void *small = nullptr, *again = nullptr, *large = nullptr, *pooled = nullptr;
  ok(cudaIpcOpenMemHandle(&small, handles.small, cudaIpcMemLazyEnablePeerAccess));
  ok(cudaIpcOpenMemHandle(&again, handles.small, cudaIpcMemLazyEnablePeerAccess));
  expect(again == small);
  ok(cudaIpcCloseMemHandle(again));
  driver_ok(cuIpcOpenMemHandle(reinterpret_cast<CUdeviceptr*>(&large),
                               reinterpret_cast<CUipcMemHandle&>(handles.large), 1));
  cudaMemPool_t pool = nullptr;
  ok(cudaMemPoolImportFromShareableHandle(&pool, reinterpret_cast<void*>(intptr_t{handles.pool_file}),
                                          cudaMemHandleTypePosixFileDescriptor, 0));
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice}, cudaMemAccessFlagsProtReadWrite};
  ok(cudaMemPoolSetAccess(pool, &access, 1));
  ok(cudaMemPoolImportPointer(&pooled, pool, &handles.pooled));
  CUmemGenericAllocationHandle physical = 0;
  driver_ok(cuMemImportFromShareableHandle(&physical, reinterpret_cast<void*>(intptr_t{handles.mapped_file}),
                                           CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));

  cudaEvent_t event = nullptr;
  ok(cudaIpcOpenEventHandle(&event, handles.event));
  ok(cudaStreamWaitEvent(nullptr, event));
  for (void* numbers : std::vector<void*>{small, large, pooled, map(physical)})
    append<<<1, 1>>>(static_cast<int*>(numbers) + kCount - 1, 2);
  ok(cudaDeviceSynchronize());
  ok(cudaIpcCloseMemHandle(small));
  ok(cudaIpcCloseMemHandle(large));
  ok(cudaFree(pooled));
}

void run_child(const char* program, const Handles& handles) {
  int ends[2];
  expect(pipe(ends) == 0 && write(ends[1], &handles, sizeof handles) == sizeof handles);
  if (fork() == 0) {
    dup2(ends[0], STDIN_FILENO);
    for (const int file : {handles.pool_file, handles.mapped_file}) fcntl(file, F_SETFD, 0);
    _exit(execl(program, program, "child", nullptr));
  }
  int status = -1;
  wait(&status);
  expect(status == 0);
}

void parent(const char* program) {
  Handles handles{};
  int *small = zeros(kCount), *large = zeros(kPage), *pooled = nullptr;
  append<<<1, 1>>>(small + kCount - 1, 9);  // must outlive the export
  ok(cudaIpcGetMemHandle(&handles.small, small));
  ok(cudaIpcGetMemHandle(&handles.large, large));

  cudaMemPool_t pool = nullptr;
  const cudaMemPoolProps pool_properties{
      cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice}};
  ok(cudaMemPoolCreate(&pool, &pool_properties));
  ok(cudaMallocFromPoolAsync(&pooled, kCount * sizeof(int), pool, nullptr));
  ok(cudaMemPoolExportToShareableHandle(&handles.pool_file, pool, cudaMemHandleTypePosixFileDescriptor, 0));
  ok(cudaMemPoolExportPointer(&handles.pooled, pooled));

  CUmemGenericAllocationHandle physical = 0;
  const CUmemAllocationProp properties{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CU_MEM_LOCATION_TYPE_DEVICE}};
  driver_ok(cuMemCreate(&physical, kPage, &properties, 0));
  driver_ok(cuMemExportToShareableHandle(&handles.mapped_file, physical,
                                         CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  int* mapped = map(physical);

  for (int* numbers : {pooled, mapped}) ok(cudaMemset(numbers, 0, kCount * sizeof(int)));
  for (int* numbers : {small, large, pooled, mapped}) append<<<1, 1>>>(numbers + kCount - 1, 1);
  const cudaEvent_t event = new_event(cudaEventInterprocess | cudaEventDisableTiming);
  ok(cudaIpcGetEventHandle(&handles.event, event));
  ok(cudaEventRecord(event));
  run_child(program, handles);
  expect(read(small + kCount - 1) == 912);
  for (int* numbers : {large, pooled, mapped}) expect(read(numbers + kCount - 1) == 12);

  void* own = nullptr;
  fails(cudaIpcOpenMemHandle(&own, handles.small, cudaIpcMemLazyEnablePeerAccess),
        cudaErrorDeviceUninitialized);
  fails(cudaIpcGetMemHandle(&handles.small, &own), cudaErrorInvalidValue);
  fails(cudaIpcGetEventHandle(&handles.event, new_event()), cudaErrorInvalidResourceHandle);
  ok(cudaFree(small));
}

int main(int count, char** arguments) {
  count == 1 ? parent(arguments[0]) : child();
  return failures;
}
