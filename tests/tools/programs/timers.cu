// Programs that time themselves. A busy machine only lengthens the host's
// times, so those have upper bounds only where warpsim's own time would be far longer.
#include <sys/resource.h>
#include <sys/time.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <ctime>
#include <functional>
#include <mutex>
#include <thread>

#include "cases.cuh"

constexpr long long kMillion = 1'000'000;

__global__ void wait_cycles(long long cycles, long long* took) {
  const long long began = clock64();
  long long now = began;
  while (now - began < cycles) now = clock64();
  if (took != nullptr && threadIdx.x == 0) *took += now - began;
}

__global__ void wait_by_lane(unsigned* took) {
  const unsigned began = clock();
  while (static_cast<unsigned>(clock()) - began < 10000 * (threadIdx.x + 1)) {
  }
  took[threadIdx.x] = static_cast<unsigned>(clock()) - began;
}

__device__ unsigned long long nanoseconds() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void wait_nanoseconds(unsigned long long length, int* cycles) {
  const long long began = clock64();
  for (const unsigned long long end = nanoseconds() + length; nanoseconds() < end;) __nanosleep(100);
  *cycles = static_cast<int>(clock64() - began);
}

/// Counts the dependent loads that fit into a time, and then times a fixed number of them.
__global__ void load_for(long long cycles, const int* zero, int* result) {
  int at = 0, loads = 0;
  for (const long long began = clock64(); clock64() - began < cycles; ++loads) at = __ldcg(zero + at);
  const long long began = clock64();
  for (int i = 0; i < 100; ++i) at = __ldcg(zero + at);
  result[2] = at;
  result[1] = static_cast<int>(clock64() - began) / 100;
  result[0] = loads;
}

__global__ void count_and_tell(int* count) {
  const long long began = clock64();
  void* piece = malloc(64);
  atomicAdd(count, piece != nullptr ? 1 : 100);
  printf("took %s\n", clock64() > began ? "a while" : "no time");
  free(piece);
}

__global__ void overlap(long long before, int* number, int digit) {
  cudaTriggerProgrammaticLaunchCompletion();
  for (const long long began = clock64(); clock64() - began < before;) {
  }
  cudaGridDependencySynchronize();
  *number = *number * 10 + digit;
}

__global__ void increment(int* numbers) { ++numbers[blockIdx.x * blockDim.x + threadIdx.x]; }

double hertz() {
  int kilohertz = 0;
  ok(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  return kilohertz * 1e3;
}

bool is_near(double value, double wanted, double tolerance = 0.03) {
  return std::abs(value / wanted - 1) <= tolerance;
}

/// In cycles, and of the second run.
double between_events(const std::function<void()>& work) {
  cudaEvent_t start = new_event(), stop = new_event();
  work();
  ok(cudaEventRecord(start));
  work();
  ok(cudaEventRecord(stop));
  ok(cudaEventSynchronize(stop));
  float milliseconds = 0;
  ok(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds * 1e-3 * hertz();
}

void spins() {
  expect(is_near(between_events([] { wait_cycles<<<132, 1024>>>(kMillion, nullptr); }), kMillion));
  expect(is_near(between_events([] { wait_cycles<<<1, 1>>>(5000 * kMillion, nullptr); }), 5000 * kMillion));
  int* numbers = zeros(32);
  expect(is_near(between_events([&] { wait_by_lane<<<1, 32>>>(reinterpret_cast<unsigned*>(numbers)); }),
                 320000, 0.05));
  expect(is_near(read(numbers + 31), 320000));
  expect(is_near(between_events([&] { wait_nanoseconds<<<1, 1>>>(kMillion, numbers); }), hertz() / 1000));
  expect(is_near(read(numbers), hertz() / 1000));
}

void steered_work() {
  int *zero = zeros(), *result = zeros(3);
  const double cycles = between_events([&] { load_for<<<1, 1>>>(kMillion, zero, result); });
  expect(is_near(cycles, kMillion + 100 * read(result + 1), 0.05));
  expect(read(result + 1) > 150 && read(result + 1) < 400);
  expect(is_near(read(result) * read(result + 1), kMillion, 0.15));
}

void queries() {
  cudaStream_t first = new_stream(), second = new_stream();
  const auto launch_both = [&](bool polls) {
    wait_cycles<<<1, 1, 0, first>>>(10 * kMillion, nullptr);
    while (cudaStreamQuery(first) == cudaErrorNotReady && polls) continue;
    wait_cycles<<<1, 1, 0, second>>>(10 * kMillion, nullptr);
  };
  expect(is_near(between_events([&] { launch_both(false); }), 10 * kMillion));
  expect(is_near(between_events([&] { launch_both(true); }), 20 * kMillion));
}

// Each stream adds to what it copied in, and copies the sum over that.
void overlapping_streams() {
  constexpr int kStreams = 4;
  long long *device = reinterpret_cast<long long*>(zeros(2 * kStreams)), *host = nullptr;
  ok(cudaMallocHost(&host, kStreams * sizeof *host));
  std::vector<cudaStream_t> streams;
  for (int i = 0; i < kStreams; ++i) streams.push_back(new_stream()), host[i] = i * kMillion;
  const double cycles = between_events([&] {
    for (int i = 0; i < kStreams; ++i) {
      ok(cudaMemcpyAsync(device + i, host + i, sizeof *host, cudaMemcpyDefault, streams[i]));
      wait_cycles<<<1, 32, 0, streams[i]>>>(10 * kMillion, device + i);
      ok(cudaMemcpyAsync(host + i, device + i, sizeof *host, cudaMemcpyDefault, streams[i]));
    }
  });
  expect(is_near(cycles, 10 * kMillion));
  for (int i = 0; i < kStreams; ++i) expect(is_near(host[i], (20 + i) * kMillion, 0.001));
}

void effects_happen_once() {
  int* count = zeros(2);
  count_and_tell<<<1, 1>>>(count);
  append<<<1, 1>>>(count, 2);
  ok(cudaMemcpyAsync(count + 1, count, sizeof(int), cudaMemcpyDefault));
  ok(cudaMemsetAsync(count, 0, sizeof(int)));
  count_and_tell<<<1, 1>>>(count);
  expect(read(count) == 1 && read(count + 1) == 12);

  long long* mapped = nullptr;
  ok(cudaMallocHost(&mapped, 2 * sizeof *mapped));
  mapped[0] = 0;
  wait_cycles<<<1, 1>>>(kMillion, mapped);
  mapped[1] = 7;
  ok(cudaDeviceSynchronize());
  expect(is_near(mapped[0], kMillion) && mapped[1] == 7);
}

double seconds_of(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::vector<double> all_clocks() {
  timeval day;
  gettimeofday(&day, nullptr);
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return {steady_seconds(), seconds_of(day), static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
          seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime)};
}

void host_clocks() {
  wait_cycles<<<1, 1>>>(1, nullptr);
  const std::vector<double> before = all_clocks();
  wait_cycles<<<1, 1>>>(std::llround(5 * hertz()), nullptr);
  expect(steady_seconds() - before[0] < 1);
  ok(cudaDeviceSynchronize());
  const std::vector<double> after = all_clocks();
  for (size_t i = 0; i < before.size(); ++i) expect(is_near(after[i] - before[i], 5.4, 0.1));

  // The program's clock is now seconds from the kernel's, which must not shorten or lengthen a wait.
  std::mutex mutex;
  std::unique_lock<std::mutex> lock(mutex);
  std::condition_variable().wait_for(lock, std::chrono::milliseconds(20));
  const double waited = steady_seconds() - after[0];
  expect(waited >= 0.02 && waited < 2);

  double seen = 0;
  const double began = steady_seconds();
  wait_cycles<<<1, 1>>>(std::llround(3 * hertz()), nullptr);
  ok(cudaLaunchHostFunc(nullptr, [](void* time) { *static_cast<double*>(time) = steady_seconds(); }, &seen));
  ok(cudaDeviceSynchronize());
  expect(is_near(seen - began, 3.4, 0.15));
}

// The host's own time and the kernels' overlap, so the longer of the two counts.
void host_beside_kernels() {
  const auto seconds_for = [](int turns, double kernel, double host) {
    const double began = steady_seconds();
    double slept = 0;
    for (int turn = 0; turn < turns; ++turn) {
      wait_cycles<<<1, 1>>>(std::llround(kernel * hertz()), nullptr);
      const double before = steady_seconds();
      std::this_thread::sleep_for(std::chrono::duration<double>(host));
      slept += steady_seconds() - before;
    }
    ok(cudaDeviceSynchronize());
    return (steady_seconds() - began) / std::max(slept, turns * kernel);
  };
  seconds_for(1, 1e-6, 0);
  expect(is_near(seconds_for(1, 0.4, 0.3), 1, 0.25));
  expect(is_near(seconds_for(4, 0.1, 0.1), 1, 0.25));
}

void launch_overlapping(cudaStream_t stream, cudaLaunchAttribute attribute, int* number, int digit) {
  const cudaLaunchConfig_t config = {1, 1, 0, stream, &attribute, 1};
  ok(cudaLaunchKernelEx(&config, overlap, kMillion, number, digit));
}

void dependent_launches() {
  int* number = zeros();
  cudaStream_t stream = new_stream(), other = new_stream();
  cudaEvent_t event = new_event(cudaEventDisableTiming);
  const auto pair = [&](int allowed) {
    cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = allowed;
    ok(cudaMemsetAsync(number, 0, sizeof(int), stream));
    for (const int digit : {1, 2}) launch_overlapping(stream, attribute, number, digit);
  };
  for (const int allowed : {0, 1}) {
    expect(is_near(between_events([&] { pair(allowed); }), (2 - allowed) * kMillion, 0.05));
    expect(read(number) == 12);

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    pair(allowed);
    ok(cudaStreamEndCapture(stream, &graph));
    cudaGraphNode_t from[2], to[2];
    cudaGraphEdgeData edges[2];
    size_t count = 2;
    ok(cudaGraphGetEdges(graph, from, to, edges, &count));
    expect(count == 2 && edges[0].type + edges[1].type == allowed * cudaGraphDependencyTypeProgrammatic);
    ok(cudaGraphInstantiate(&executable, graph));
    expect(is_near(between_events([&] { ok(cudaGraphLaunch(executable, stream)); }), (2 - allowed) * kMillion,
                   0.05));
  }
  // As on an H100, only the second of these events lets another stream overlap.
  for (const bool at_launch : {false, true}) {
    const double cycles = between_events([&] {
      cudaLaunchAttribute attribute = {at_launch ? cudaLaunchAttributeLaunchCompletionEvent
                                                 : cudaLaunchAttributeProgrammaticEvent};
      (at_launch ? attribute.val.launchCompletionEvent.event : attribute.val.programmaticEvent.event) = event;
      launch_overlapping(stream, attribute, number, 0);
      ok(cudaStreamWaitEvent(other, event));
      launch_overlapping(other, {}, number, 0);
    });
    expect(is_near(cycles, at_launch ? kMillion : 2 * kMillion, 0.05));
  }
}

// The link moves tens of gigabytes a second, and faults a few.
void host_memory() {
  constexpr int kCount = 1 << 18;
  int *device = zeros(kCount), *mapped = nullptr, *managed = nullptr;
  ok(cudaMallocHost(&mapped, kCount * sizeof(int)));
  ok(cudaMallocManaged(&managed, kCount * sizeof(int)));
  const auto seconds = [](int* numbers, bool host_touches) {
    return between_events([=] {
             if (host_touches) ok(cudaDeviceSynchronize()), std::fill_n(numbers, kCount, 0);
             increment<<<kCount / 256, 256>>>(numbers);
           }) /
           hertz();
  };
  expect(seconds(device, false) < 10e-6 && seconds(managed, false) < 10e-6);
  expect(seconds(mapped, false) > 20e-6 && seconds(mapped, false) < 60e-6);
  expect(seconds(managed, true) > 200e-6);
  expect(managed[5] == 1);
}

void print_times() {
  int *zero = zeros(1 << 18), *result = zeros(3);
  std::printf("%.0f cycles\n", between_events([&] { load_for<<<4, 64>>>(20000, zero, result); }));
  std::printf("%d loads\n", read(result));
}

int main(int argc, char** argv) {
  return run_cases({{"spins", spins},
                    {"steered_work", steered_work},
                    {"overlapping_streams", overlapping_streams},
                    {"queries", queries},
                    {"effects_happen_once", effects_happen_once},
                    {"host_clocks", host_clocks},
                    {"host_beside_kernels", host_beside_kernels},
                    {"dependent_launches", dependent_launches},
                    {"host_memory", host_memory},
                    {"print_times", print_times}},
                   argc, argv);
}
