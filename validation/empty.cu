// The fixed cost of a profiled launch, which `warpsim measure` stores with every measurement.
__global__ void empty() {}

int main() {
  empty<<<1, 32>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
