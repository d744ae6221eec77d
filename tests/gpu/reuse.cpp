// Which launches take their results from others, and what that changes.
#include <rapidcheck.h>

#include <numeric>
#include <random>

#include "sim/gpu/program_timeline.hpp"
#include "sim/gpu/repeats.hpp"
#include "sim/trace/relocation.hpp"
#include "tests/gpu/copying.hpp"
#include "tests/support/catch.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

constexpr std::uint64_t kA = 1 << 20, kB = 2 << 20, kC = 3 << 20;

struct Both {
  metrics::RunResult reusing, plain;

  Both(const std::vector<Copying>& launches, gpu::Options options) {
    const TemporaryDirectory folder;
    const trace::TraceReader trace(write_copies(folder, launches));
    reusing = gpu::simulate(trace, round_config(), options);
    options.reuse = false;
    plain = gpu::simulate(trace, round_config(), options);
  }

  std::vector<unsigned> sources() const {
    std::vector<unsigned> numbers;
    numbers.reserve(reusing.kernels.size());
    for (const metrics::KernelResult& kernel : reusing.kernels) numbers.push_back(kernel.reused_from);
    return numbers;
  }
  std::size_t simulated() const { return std::ranges::count(sources(), 0U); }
  /// A warp's first launch on each sub-core takes that much longer, to fetch its code.
  bool agree_within_a_cycle() const {
    return std::ranges::equal(reusing.kernels, plain.kernels, [](const auto& one, const auto& other) {
      return std::max(one.cycles, other.cycles) - std::min(one.cycles, other.cycles) <= 1;
    });
  }
  bool are_equal() const {
    metrics::RunResult unmarked = reusing;
    for (metrics::KernelResult& kernel : unmarked.kernels) kernel.reused_from = 0;
    return unmarked == plain;
  }
};

/// Runs Repeats on launches of one kind, each in a place of its own. Gives the total, and how many it
/// simulated.
std::pair<double, std::size_t> estimate_from_samples(const std::vector<double>& times) {
  gpu::Repeats repeats;
  for (unsigned launch = 0; launch < times.size(); ++launch)
    repeats.add(launch, 1, Hash().add(launch).value());
  while (!repeats.more_to_simulate([&](unsigned launch) { return times[launch]; }).empty()) continue;
  std::pair<double, std::size_t> result;
  for (const auto& [launch, source] : repeats.sources()) {
    result.first += times[source];
    result.second += launch == source ? 1 : 0;
  }
  return result;
}

const gpu::Options kWarm{.flush_caches = false};

}  // namespace

TEST_CASE("On flushed caches, a launch in the same place is reused to the cycle", "[threads]") {
  const Copying usual{kA, kB}, longer{kA, kB, 9}, in_place{kA, kA};
  const Both runs({usual, usual, longer, usual, in_place, longer, in_place}, {.threads = 2});
  // The first launch has a cold TLB, and so stands for no other.
  CHECK(runs.sources() == std::vector<unsigned>{0, 0, 0, 2, 0, 3, 5});
  CHECK(runs.are_equal());
}

TEST_CASE("A launch whose planes each read another array repeats wherever those lie") {
  const TemporaryDirectory folder;
  const trace::TraceReader typed(write_typed(folder, "LDG.E R0, [R2.64] ; address=0\n"));
  trace::TraceWriter writer(folder.path() / "joined.wst", {});
  writer.add_kernel(typed.kernels().at(0));
  for (const auto& arrays : {std::array{kA, kB}, std::array{kC, kA}}) {
    writer.add_command({.launch = {.grid = {1, 2}, .block = {1}}});
    for (unsigned plane = 0; plane < 2; ++plane) {
      trace::BlockRecorder block = writer.begin_block(plane);
      const trace::Access access{trace::Space::Global, 1, {arrays.at(plane)}};
      block.warp(0).step(0, 1, 1, {&access, 1});
      block.finish();
    }
  }
  writer.finish_launch();
  const trace::Index& index = writer.index();
  CHECK(index.launch_chunks[1] == index.launch_chunks[0]);
  const trace::Relocation moved(index.commands[1].launch.pattern);
  CHECK(std::pair(moved(kA), moved(kB)) == std::pair(kC, kA));
}

TEST_CASE("A recorded launch is simulated, and changes no other") {
  const Both runs(std::vector<Copying>(4, {kA, kB}), {.recorded = {2, 4}});
  CHECK(runs.sources() == std::vector<unsigned>{0, 0, 2, 0});
  CHECK(runs.reusing.kernels[1].timeline.has_value());
  CHECK(!runs.reusing.kernels[2].timeline.has_value());
  CHECK(runs.reusing.kernels[3] == runs.plain.kernels[3]);
}

TEST_CASE("Launches in other places are sampled until their total is known") {
  CHECK(estimate_from_samples(std::vector<double>(1000, 7)) == std::pair<double, std::size_t>{7000, 4});
  std::mt19937_64 random(1);
  for (const double spread : {0.002, 0.02, 0.2}) {
    std::vector<double> times(2000);
    for (double& time : times) time = 1 + spread * (static_cast<double>(random() % 2001) / 1000 - 1);
    const auto [total, simulated] = estimate_from_samples(times);
    CHECK(std::abs(total / std::accumulate(times.begin(), times.end(), 0.0) - 1) < 0.005);
    CHECK(simulated < (spread < 0.1 ? 200 : times.size()));
  }
}

TEST_CASE("On warm caches, a loop is simulated until it settles") {
  std::vector<Copying> launches(100, {kA, kB});
  // Each of these follows a reused launch, and must find in L2 what that one left.
  launches.push_back({kB, kC, 4});
  const Both runs(launches, kWarm);
  CHECK(runs.simulated() <= 8);
  CHECK(runs.agree_within_a_cycle());
}

TEST_CASE("On warm caches, a launch that finds its data in L2 does not stand for one that does not") {
  std::vector<Copying> launches(20, {kA, kB});
  for (std::uint64_t i = 0; i < 20; ++i) launches.push_back({kC + i * 4096, kB});
  // The last of those was not simulated, and yet has brought its data in.
  launches.push_back({launches.back().from, kB, 7});
  const Both runs(launches, kWarm);
  CHECK(runs.reusing.kernels[39].reused_from > 20);
  CHECK(runs.reusing.kernels[39].cycles > runs.reusing.kernels[19].cycles + 400);
  CHECK(runs.reusing.kernels[40].cycles == runs.plain.kernels[40].cycles);
}

TEST_CASE("On warm caches, launches that overlap are all simulated") {
  std::vector<Copying> launches(40);
  for (std::uint32_t i = 0; i < launches.size(); ++i)
    launches[i] = {.from = kA, .to = kB + std::uint64_t{i % 2} * 4096, .command = {.stream = i % 2}};
  const Both overlapping(launches, kWarm);
  CHECK(overlapping.simulated() == 40);
  for (std::uint32_t i = 1; i < launches.size(); ++i) launches[i].command.after = {i - 1};
  const Both chained(launches, kWarm);
  CHECK(chained.simulated() < 20);
  CHECK(chained.agree_within_a_cycle());
}

TEST_CASE("What is reused does not depend on when a program asks for the time") {
  CHECK(rc::check([](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<Copying> launches(60, {kA, kB, 2});
    for (std::uint32_t i = 1; i < launches.size(); ++i) {
      launches[i].command.stream = random() % 12 == 0 ? 1 : 0;
      if (random() % 3 == 0)
        launches[i].command.host_waited_for = {i - 1 - static_cast<std::uint32_t>(random() % 2 % i)};
    }
    const TemporaryDirectory folder;
    const trace::TraceReader trace(write_copies(folder, launches));
    const config::Config config = round_config({"host.wait_latency=50ns"});
    gpu::ProgramTimeline asked(config, kWarm, {});
    for (std::size_t i = 0; i < launches.size(); ++i) {
      const trace::Command& command = trace.commands()[i];
      if (!command.host_waited_for.empty()) asked.wait_for(command.host_waited_for);
      asked.add_launch(command, trace.kernels()[0], [&trace, i] { return trace.open_launch(i); });
    }
    RC_ASSERT(asked.finish() == gpu::simulate(trace, config, kWarm));
  }));
}
