// Gravity on many light bodies from a few heavy ones, tiled through shared memory: bound by FP32 issue.
// Family: scientific
#include "harness.cuh"

constexpr int kThreads = 256;

__host__ __device__ void attract(float4 body, float4 source, float3& acceleration) {
  const float x = source.x - body.x, y = source.y - body.y, z = source.z - body.z;
  const float inverse_distance = rsqrtf(x * x + y * y + z * z + 0.01f);
  const float pull = source.w * inverse_distance * inverse_distance * inverse_distance;
  acceleration.x += pull * x;
  acceleration.y += pull * y;
  acceleration.z += pull * z;
}

__global__ void nbody(int sources, const float4* bodies, float3* accelerations) {
  __shared__ float4 tile[kThreads];
  const int i = blockIdx.x * kThreads + threadIdx.x;
  const float4 body = bodies[i];
  float3 acceleration = {};
  for (int first = 0; first < sources; first += kThreads) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < kThreads; ++j) attract(body, tile[j], acceleration);
    __syncthreads();
  }
  accelerations[i] = acceleration;
}

int main() {
  const int n = 16384, sources = 1024;
  Random random;
  std::vector<float4> bodies(n);
  for (float4& body : bodies) {
    body = {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1), random.between(0, 0.1f)};
  }
  DeviceArray<float4> device_bodies(bodies);
  DeviceArray<float> accelerations(3 * n);

  nbody<<<n / kThreads, kThreads>>>(sources, device_bodies, accelerations.as<float3>());
  std::vector<float> expected;
  for (const float4& body : bodies) {
    float3 sum = {};
    for (int j = 0; j < sources; ++j) attract(body, bodies[j], sum);
    expected.insert(expected.end(), {sum.x, sum.y, sum.z});
  }
  check("nbody", accelerations, expected, 1e-3);
}
