// A state machine in shared memory that counts matches in text, and the edit distances of short words.
// Family: irregular
#include "harness.cuh"

constexpr int kStates = 64, kLetters = 32, kPiece = 96, kWord = 16;

__host__ __device__ int matches(const unsigned char* table, const unsigned char* text) {
  int state = 0, found = 0;
  for (int i = 0; i < kPiece; ++i) {
    state = table[state * kLetters + text[i]];
    found += state == kStates - 1;
  }
  return found;
}

__global__ void count_matches(const unsigned char* table, const unsigned char* text, int* counts) {
  __shared__ unsigned char near[kStates * kLetters];
  for (int i = threadIdx.x; i < kStates * kLetters; i += blockDim.x) near[i] = table[i];
  __syncthreads();
  const int piece = blockIdx.x * blockDim.x + threadIdx.x;
  counts[piece] = matches(near, text + piece * kPiece);
}

/// A word ends at its first letter below 2, or after kWord.
__host__ __device__ int distance(const unsigned char* a, const unsigned char* b) {
  int row[kWord + 1];
  for (int j = 0; j <= kWord; ++j) row[j] = j;
  for (int i = 0; i < kWord && a[i] >= 2; ++i) {
    int diagonal = row[0]++;
    for (int j = 1; j <= kWord; ++j) {
      const int replaced = diagonal + (a[i] != b[j - 1]);
      diagonal = row[j];
      row[j] = min(replaced, min(row[j], row[j - 1]) + 1);
    }
  }
  return row[kWord];
}

__global__ void edit_distances(const unsigned char* text, int* distances) {
  const int pair = blockIdx.x * blockDim.x + threadIdx.x;
  distances[pair] = distance(text + pair * 2 * kWord, text + (pair * 2 + 1) * kWord);
}

int main() {
  Random random;
  const int pieces = 1 << 16, pairs = 1 << 17;
  const auto table = random.integers<unsigned char>(kStates * kLetters, 0, kStates - 1);
  const auto text = random.integers<unsigned char>(pieces * kPiece, 0, kLetters - 1);
  DeviceArray<unsigned char> device_table(table), device_text(text);
  DeviceArray<int> counts(pieces), distances(pairs);

  count_matches<<<pieces / 128, 128>>>(device_table, device_text, counts);
  check("count_matches", counts, [&](int i) { return matches(table.data(), &text[i * kPiece]); });
  edit_distances<<<pairs / 128, 128>>>(device_text, distances);
  check("edit_distances", distances,
        [&](int i) { return distance(&text[i * 2 * kWord], &text[(i * 2 + 1) * kWord]); });
}
