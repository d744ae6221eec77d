// Programs that go wrong. None looks at CUDA's error codes, unless that is the point of the case.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cassert>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "cases.cuh"

__global__ void overrun(int* values) { values[threadIdx.x * 1000] = 1; }
__global__ void misalign(int* values) { *reinterpret_cast<int*>(reinterpret_cast<char*>(values) + 2) = 1; }
__global__ void peek(int* values) { values[0] = values[4 + threadIdx.x]; }
__global__ void insist(int* value) { assert(*value == 42); }
__global__ void profile() { __prof_trigger(0); }
__global__ void greet() { std::printf("from the GPU\n"); }
__global__ void half_a_barrier() { asm volatile("bar.sync %0, 64;" : : "r"(1 + threadIdx.x / 32)); }

__global__ void spin(volatile int* flag) {
  while (*flag == 0) continue;
}

void launch() { append<<<1, 1>>>(zeros(), 1); }
void launch_too_large() { append<<<1, 1, 1 << 20>>>(zeros(), 1); }

void use_after_free() {
  int* value = zeros(100);
  cudaFree(value);
  append<<<1, 1>>>(value, 1);
}

/// The GPU has room for it, but the process is allowed little more address space.
void exhaust_host() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * getpagesize() + (64 << 20);
  const rlimit little{bytes, bytes};
  setrlimit(RLIMIT_AS, &little);
  void* large = nullptr;
  cudaMalloc(&large, 1 << 30);
}

void call_driver() {
  reinterpret_cast<int (*)()>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGreenCtxDestroy"))();
}

void fork_and_exit() {
  const pid_t child = fork();
  if (child == 0) std::exit(9);
  waitpid(child, nullptr, 0);
}

void exit_from_callback() {
  cudaLaunchHostFunc(nullptr, [](void*) { std::exit(8); }, nullptr);
  cudaDeviceSynchronize();
}

int main(int argc, char** argv) {
  return run_cases({{"launch", launch},
                    {"launch_wide", [] { append<<<1, 1024>>>(zeros(), 1); }},
                    {"launch_at_exit", [] { std::atexit(launch); }},
                    {"launch_nothing", [] { append<<<0, 1>>>(zeros(), 1); }},
                    {"too_large", [] { launch_too_large(), std::exit(0); }},
                    {"too_large_noticed", launch_too_large},
                    {"print", [] { greet<<<1, 1>>>(), std::puts("from the host"); }},
                    {"exit", [] { std::exit(7); }},
                    {"exit_from_callback", exit_from_callback},
                    {"quick_exit", [] { _exit(0); }},
                    {"crash", [] { std::raise(SIGKILL); }},
                    {"fork", fork_and_exit},
                    {"overrun", [] { overrun<<<1, 2>>>(zeros()); }},
                    {"use_after_free", use_after_free},
                    {"over_read",
                     [] {
                       for (int turn = 0; turn < 2; ++turn) peek<<<2, 2>>>(zeros());
                     }},
                    {"exhaust_host", exhaust_host},
                    {"misalign", [] { misalign<<<1, 1>>>(zeros(2)); }},
                    {"assert", [] { insist<<<1, 1>>>(zeros()); }},
                    {"barrier", [] { half_a_barrier<<<1, 64>>>(); }},
                    {"spin", [] { spin<<<1, 1>>>(zeros()); }},
                    {"trigger", [] { profile<<<1, 1>>>(); }},
                    {"call", [] { cudaDestroyExternalMemory(nullptr); }},
                    {"driver", call_driver}},
                   argc, argv);
}
