// The CRC-32 of many packets, a thread for each, with its table in shared memory.
// Family: irregular
#include "harness.cuh"

constexpr int kPackets = 1 << 16, kWords = 64;

__host__ __device__ unsigned table_entry(unsigned value) {
  for (int i = 0; i < 8; ++i) value = value >> 1 ^ (value & 1) * 0xedb88320;
  return value;
}

__host__ __device__ unsigned packet_crc(const unsigned* table, const unsigned* words, int packet) {
  unsigned crc = ~0u;
  for (int i = 0; i < kWords; ++i) {
    crc ^= words[i * kPackets + packet];
    for (int byte = 0; byte < 4; ++byte) crc = crc >> 8 ^ table[crc & 0xff];
  }
  return ~crc;
}

__global__ void crc32(const unsigned* words, unsigned* crcs) {
  __shared__ unsigned table[256];
  table[threadIdx.x] = table_entry(threadIdx.x);
  __syncthreads();
  const int packet = blockIdx.x * blockDim.x + threadIdx.x;
  crcs[packet] = packet_crc(table, words, packet);
}

int main() {
  Random random;
  std::vector<unsigned> words(kPackets * kWords), table(256);
  for (unsigned& word : words) word = random.bits();
  for (int i = 0; i < 256; ++i) table[i] = table_entry(i);
  DeviceArray<unsigned> device_words(words), crcs(kPackets);

  crc32<<<kPackets / 256, 256>>>(device_words, crcs);
  check("crc32", crcs, [&](int packet) { return packet_crc(table.data(), words.data(), packet); });
}
