// Variables, calls and the driver's functions. This is also built with -G and with -rdc.
#include <cstdio>

__device__ int values[4] = {1, 2, 3, 4};
__device__ int* third = values + 2;
__constant__ int factor;

struct Shape {
  __device__ virtual int area(int side) const = 0;
};
struct Square : Shape {
  __device__ int area(int side) const override { return side * side; }
};
struct Triangle : Shape {
  __device__ int area(int side) const override { return side * side / 2; }
};

__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

extern "C" __global__ void calls(int* out) {
  const int lane = threadIdx.x;
  Square square;
  Triangle triangle;
  const Shape* volatile shape = lane % 2 == 0 ? static_cast<Shape*>(&square) : &triangle;
  int* volatile cell = static_cast<int*>(malloc(sizeof(int)));
  *cell = shape->area(lane) + factorial(lane % 6) + *third * factor;
  out[lane] = *cell;
  free(cell);
  if (lane == 3) printf("%s %-3d|%5.2f %llx %c%%\n", "lane", lane, 2.5, 1ULL << 40, 'x');
}

// What libcu++ makes of cuda::apply_access_property.
extern "C" __global__ void hints(int* cell) {
  asm volatile("prefetch.global.L2::evict_last [%0];" : : "l"(cell));
  ++*cell;
  asm volatile("applypriority.global.L2::evict_normal [%0], 128;" : : "l"(cell));
}
