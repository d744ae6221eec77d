// The ChaCha20 key stream (RFC 8439), a block for each thread: long straight code bound by the integer pipe.
// Family: irregular
#include "harness.cuh"

struct State {
  unsigned words[16];
};

__host__ __device__ void mix(unsigned& a, unsigned& b, unsigned& d, int turn) {
  a += b;
  d ^= a;
  d = d << turn | d >> (32 - turn);
}

__host__ __device__ void quarter_round(unsigned& a, unsigned& b, unsigned& c, unsigned& d) {
  mix(a, b, d, 16);
  mix(c, d, b, 12);
  mix(a, b, d, 8);
  mix(c, d, b, 7);
}

__host__ __device__ State key_stream(State start, unsigned counter) {
  start.words[12] = counter;
  State state = start;
  unsigned* x = state.words;
  for (int round = 0; round < 10; ++round) {
    for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
    for (int i = 0; i < 4; ++i)
      quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
  }
  for (int i = 0; i < 16; ++i) x[i] += start.words[i];
  return state;
}

__global__ void chacha20(State start, State* blocks) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  blocks[i] = key_stream(start, i);
}

int main() {
  const int n = 3 << 16;
  Random random;
  State start = {{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}};
  for (int i = 4; i < 16; ++i) start.words[i] = random.bits();
  DeviceArray<unsigned> stream(16 * n);

  chacha20<<<n / 256, 256>>>(start, stream.as<State>());
  State block;
  check("chacha20", stream, [&](int i) {
    if (i % 16 == 0) block = key_stream(start, i / 16);
    return block.words[i % 16];
  });
}
