// Walks through trees: a forest of decisions for each sample, and the roots of a union-find structure.
// Family: irregular
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kSamples = 1 << 15, kFeatures = 32, kTrees = 12, kDepth = 8, kMembers = 1 << 18;

struct Split {
  int feature;
  float threshold;
};

__host__ __device__ int votes(const Split* forest, const float* sample) {
  int count = 0;
  for (const Split* tree = forest; tree != forest + (kTrees << kDepth); tree += 1 << kDepth) {
    int node = 1;
    while (node < 1 << kDepth) node = 2 * node + (sample[tree[node].feature] > tree[node].threshold);
    count += node % 2;
  }
  return count;
}

__global__ void classify(const Split* forest, const float* samples, int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  counts[i] = votes(forest, samples + i * kFeatures);
}

__host__ __device__ int root_of(const int* parents, int member) {
  while (parents[member] != member) member = parents[member];
  return member;
}

__global__ void find_roots(const int* parents, int* roots) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  roots[i] = root_of(parents, i);
}

int main() {
  Random random;
  std::vector<Split> forest(kTrees << kDepth);
  for (Split& split : forest) split = {random.below(kFeatures), random.between(0, 1)};
  const auto samples = random.reals(kSamples * kFeatures, 0, 1);
  std::vector<int> parents(kMembers);
  for (int i = 0; i < kMembers; ++i) parents[i] = random.below(16) == 0 ? i : random.below(i + 1);
  DeviceArray<Split> device_forest(forest);
  DeviceArray<float> device_samples(samples);
  DeviceArray<int> device_parents(parents), counts(kSamples), roots(kMembers);

  classify<<<kSamples / 128, 128>>>(device_forest, device_samples, counts);
  check("classify", counts, [&](int i) { return votes(forest.data(), &samples[i * kFeatures]); });

  find_roots<<<kMembers / 256, 256>>>(device_parents, roots);
  check("find_roots", roots, [&](int i) { return root_of(parents.data(), i); });
}
