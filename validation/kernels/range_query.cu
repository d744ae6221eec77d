// Counts the points within a square by a recursive walk of a k-d tree: calls, a stack, and divergence.
// Family: irregular
// Known count error: lanes at different depths merge in another order than on the hardware.
#include <algorithm>

#include "harness.cuh"

constexpr int kReach = 90;

/// The tree is implicit: the middle of each range splits it, by x and y in turn.
__host__ __device__ int count_near(const int2* points, int first, int last, bool by_x, int2 centre) {
  if (first == last) return 0;
  const int middle = (first + last) / 2;
  const int dx = points[middle].x - centre.x, dy = points[middle].y - centre.y, along = by_x ? dx : dy;
  int count = abs(dx) <= kReach && abs(dy) <= kReach;
  if (along >= -kReach) count += count_near(points, first, middle, !by_x, centre);
  if (along <= kReach) count += count_near(points, middle + 1, last, !by_x, centre);
  return count;
}

__global__ void range_query(int size, const int2* points, const int2* centres, int* counts) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  counts[i] = count_near(points, 0, size, true, centres[i]);
}

void build_tree(int2* first, int2* last, bool by_x) {
  if (first == last) return;
  std::stable_sort(first, last, [&](int2 a, int2 b) { return by_x ? a.x < b.x : a.y < b.y; });
  int2* middle = first + (last - first) / 2;
  build_tree(first, middle, !by_x);
  build_tree(middle + 1, last, !by_x);
}

int main() {
  const int size = 1023, n = 8192;
  Random random;
  std::vector<int2> points(size), centres(n);
  for (int2& point : points) point = {random.below(10'000), random.below(10'000)};
  for (int2& centre : centres) centre = {random.below(10'000), random.below(10'000)};
  build_tree(points.data(), points.data() + size, true);
  DeviceArray<int2> device_points(points), device_centres(centres);
  DeviceArray<int> counts(n);

  range_query<<<n / 64, 64>>>(size, device_points, device_centres, counts);
  check("range_query", counts, [&](int i) {
    return std::count_if(points.begin(), points.end(), [&](int2 point) {
      return abs(point.x - centres[i].x) <= kReach && abs(point.y - centres[i].y) <= kReach;
    });
  });
}
