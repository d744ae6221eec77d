// Particles that move through a field in FP64, and then leave their charge on a grid by atomics.
// Family: scientific
#include "harness.cuh"

constexpr int kCells = 256, kSteps = 12;

struct Particle {
  double x, y, speed_x, speed_y;
};

__host__ __device__ int cell_of(double x, double y) {
  return (int(y) & kCells - 1) * kCells + (int(x) & kCells - 1);
}

__host__ __device__ Particle moved(Particle p, const double2* field) {
  for (int step = 0; step < kSteps; ++step) {
    const double2 force = field[cell_of(p.x, p.y)];
    p.speed_x = fma(force.x, 0.125, p.speed_x);
    p.speed_y = fma(force.y, 0.125, p.speed_y);
    p.x = fma(p.speed_x, 0.25, p.x);
    p.y = fma(p.speed_y, 0.25, p.y);
  }
  return p;
}

__global__ void push(const double2* field, Particle* particles) {
  Particle& particle = particles[blockIdx.x * blockDim.x + threadIdx.x];
  particle = moved(particle, field);
}

__global__ void deposit_charge(const Particle* particles, float* charges) {
  const Particle& particle = particles[blockIdx.x * blockDim.x + threadIdx.x];
  for (int corner = 0; corner < 4; ++corner)
    atomicAdd(&charges[cell_of(particle.x + corner % 2, particle.y + corner / 2)], 0.25f);
}

int main() {
  Random random;
  const int n = 4 * kCells * kCells;
  const auto field = random.reals<double>(2 * kCells * kCells, -1, 1);
  // They start in the order of their cells, as after a sort.
  std::vector<Particle> particles(n);
  for (int i = 0; i < n; ++i) {
    particles[i] = {kCells + i / 4 % kCells + random.between(0, 1),
                    kCells + i / 4 / kCells + random.between(0, 1), random.between(-1, 1),
                    random.between(-1, 1)};
  }
  DeviceArray<double> device_field(field);
  DeviceArray<Particle> device_particles(particles);
  DeviceArray<float> charges(kCells * kCells);

  push<<<n / 128, 128>>>(device_field.as<double2>(), device_particles);
  deposit_charge<<<n / 256, 256>>>(device_particles, charges);
  std::vector<float> expected(kCells * kCells);
  for (const Particle& start : particles) {
    const Particle end = moved(start, reinterpret_cast<const double2*>(field.data()));
    for (int corner = 0; corner < 4; ++corner)
      expected[cell_of(end.x + corner % 2, end.y + corner / 2)] += 0.25f;
  }
  check("particles", charges, expected);
}
