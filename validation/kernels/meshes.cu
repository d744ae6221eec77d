// A mesh of triangles: the area of each from its corners, and each vertex drawn towards its neighbours.
// Family: graph
// Held out: written and measured after the last change to the model
#include "harness.cuh"

constexpr int kSide = 768, kVertices = kSide * kSide, kValence = 6;

__host__ __device__ float area_of(const float3* points, int3 corners) {
  const float3 a = points[corners.x], b = points[corners.y], c = points[corners.z];
  const float3 u{b.x - a.x, b.y - a.y, b.z - a.z}, v{c.x - a.x, c.y - a.y, c.z - a.z};
  const float3 normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
  return sqrtf(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z) / 2;
}

__global__ void triangle_areas(const float3* points, const int3* triangles, float* areas) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  areas[i] = area_of(points, triangles[i]);
}

__global__ void smooth_vertices(const float3* points, const int* neighbours, float3* out) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  float3 sum{};
  for (int i = 0; i < kValence; ++i) {
    const float3 other = points[neighbours[vertex * kValence + i]];
    sum = {sum.x + other.x, sum.y + other.y, sum.z + other.z};
  }
  out[vertex] = {sum.x / kValence, sum.y / kValence, sum.z / kValence};
}

int main() {
  const auto coordinates = Random().reals(3 * kVertices, 0, 1);
  std::vector<int> neighbours;
  std::vector<int3> triangles;
  for (int vertex = 0; vertex < kVertices; ++vertex) {
    const auto at = [&](int offset) { return (vertex + offset + kVertices) % kVertices; };
    for (const int offset : {1, kSide + 1, kSide, -1, -kSide - 1, -kSide}) neighbours.push_back(at(offset));
    triangles.insert(triangles.end(),
                     {int3{vertex, at(1), at(kSide + 1)}, int3{vertex, at(kSide + 1), at(kSide)}});
  }
  DeviceArray<float> device_coordinates(coordinates), areas(triangles.size()), smoothed(coordinates.size());
  DeviceArray<int3> device_triangles(triangles);
  DeviceArray<int> device_neighbours(neighbours);

  triangle_areas<<<triangles.size() / 256, 256>>>(device_coordinates.as<float3>(), device_triangles, areas);
  const auto* points = reinterpret_cast<const float3*>(coordinates.data());
  check("triangle_areas", areas, [&](int i) { return area_of(points, triangles[i]); }, 1e-5);

  smooth_vertices<<<kVertices / 128, 128>>>(device_coordinates.as<float3>(), device_neighbours,
                                            smoothed.as<float3>());
  const auto mean = [&](int i) {
    float sum = 0;
    for (int j = 0; j < kValence; ++j) sum += coordinates[3 * neighbours[i / 3 * kValence + j] + i % 3];
    return sum / kValence;
  };
  check("smooth_vertices", smoothed, mean, 1e-6);
}
