// An interpreter with a program for every eight lanes: a switch, 64-bit division and function pointers.
// Family: irregular
#include "harness.cuh"

using Word = unsigned long long;
using Builtin = Word (*)(Word, Word);

constexpr int kLength = 64, kLanes = 8;

__host__ __device__ Word rotate(Word a, Word b) { return a << (b % 63 + 1) | a >> (63 - b % 63); }
__host__ __device__ Word blend(Word a, Word b) { return (a & 0x5555555555555555) + (b | 3) * 7; }

__device__ Builtin device_builtins[] = {rotate, blend};

__host__ __device__ unsigned interpret(const unsigned char* code, const Builtin* builtins, Word a) {
  Word b = 0x9e3779b97f4a7c15;
  for (int pc = 0; pc < kLength; ++pc) {
    switch (code[pc]) {
      case 0: a += b; break;
      case 1: b -= a; break;
      case 2: a *= b | 1; break;
      case 3: b ^= a >> 29; break;
      case 4: a += b / (a >> 20 | 1); break;
      case 5: b += a % 1000003; break;
      case 6: a = a < b ? ~a : a + pc; break;
      case 7: b = b << 7 ^ a; break;
      case 8: a ^= Word(double(b >> 12) * 0.5); break;
      case 9: b += b >> 3; break;
      default: a ^= builtins[code[pc] % 2](a, b);
    }
  }
  return (a ^ b) >> 16;
}

__global__ void run_programs(const unsigned char* programs, unsigned* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = interpret(programs + i / kLanes * kLength, device_builtins, i);
}

int main() {
  const int n = 16384;
  const auto programs = Random().integers<unsigned char>(n / kLanes * kLength, 0, 11);
  DeviceArray<unsigned char> device_programs(programs);
  DeviceArray<unsigned> results(n);

  run_programs<<<n / 128, 128>>>(device_programs, results);
  const Builtin builtins[] = {rotate, blend};
  check("run_programs", results,
        [&](int i) { return interpret(&programs[i / kLanes * kLength], builtins, i); });
}
