#include "validation/accuracy/ncu_export.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "sim/report/kernel_names.hpp"
#include "sim/support/demangle.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/trace/warp_cursor.hpp"
#include "validation/accuracy/metric_names.hpp"

namespace warpsim::validation {
namespace {

constexpr std::uintmax_t kMaxExportBytes = 1 << 28;

// ncu spells parameters and template arguments in its own way, or leaves them out. It also drops outer
// scopes, and may cut into `<unnamed>::` as it does.
std::string bare_name(const std::string& kernel) {
  static const std::regex kUnnamed(R"((<?unnamed>|\{anonymous\})::)");
  const std::string name =
      report::function_name(std::regex_replace(demangle(kernel), kUnnamed, ""), std::string::npos);
  return name.substr(0, name.find('<'));
}

std::uint64_t warp_instructions(const trace::TraceReader& trace, std::size_t command) {
  const trace::Launch& launch = trace.commands()[command].launch;
  const auto steps = trace.open_launch(command);
  trace::WarpCursor cursor;
  trace::StepDetail detail;
  std::uint64_t count = 0;
  for (std::uint32_t block = 0; block < launch.grid.count(); ++block) {
    for (unsigned warp = 0; warp < launch.warps_per_block(); ++warp) {
      for (cursor.open(*steps, block, warp); cursor.advance(); ++count) cursor.read(detail);
    }
  }
  return count;
}

bool is_same_size(const ProfiledLaunch& profiled, const Extent& extent, const char* metric,
                  const trace::Dim3& size) {
  if (extent != Extent{}) return extent == Extent{size.x, size.y, size.z};
  const auto count = profiled.metrics.find(metric);
  return count == profiled.metrics.end() || count->second == static_cast<double>(size.count());
}

}  // namespace

NcuExport::NcuExport(const std::filesystem::path& file, const config::Config& gpu) : file_(file), gpu_(gpu) {
  const std::string text = read_file(file, kMaxExportBytes);
  try {
    profile_ = parse_ncu_csv(text);
    if (profile_.empty()) throw InputError("it lists no launch; write it with `ncu --csv`");
    for (ProfiledLaunch& launch : profile_) {
      for (const char* nearest :
           {"sm__cycles_elapsed.max", "gpc__cycles_elapsed.avg", "sm__cycles_elapsed.avg"}) {
        if (launch.metrics.contains(nearest)) launch.metrics.emplace(kCycles, launch.metrics.at(nearest));
      }
      if (!launch.metrics.contains(kCycles) || launch.metrics.at(kCycles) < 1 ||
          launch.metrics.at(kCycles) > 1e15)
        throw InputError("{} has no cycles; ask ncu for {} or its default sections", launch.kernel, kCycles);
    }
    std::string capability = profile_[0].capability;
    std::erase_if(capability, [](char letter) { return letter == '.' || letter == ','; });
    if (capability.size() == 1) capability += '0';
    if (!capability.empty() && capability != std::to_string(gpu.architecture)) {
      throw InputError("it was measured on sm_{}, and the {} is sm_{}; name that card's config with --gpu",
                       capability, gpu.name, gpu.architecture);
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", file.string(), error.what());
  }
}

std::vector<unsigned> NcuExport::match(const trace::TraceReader& trace, std::optional<unsigned> first) const {
  const std::vector<trace::Command>& commands = trace.commands();
  std::vector<std::string> names(trace.kernels().size()), profiled_names(profile_.size());
  std::ranges::transform(trace.kernels(), names.begin(), bare_name, &trace::Kernel::name);
  std::ranges::transform(profile_, profiled_names.begin(), bare_name, &ProfiledLaunch::kernel);
  const auto fits = [&](std::size_t i, std::size_t command) {
    const trace::Launch& launch = commands[command].launch;
    return commands[command].is_host_launch() && names[launch.kernel] == profiled_names[i] &&
           trace.launch_number(command) >= first.value_or(0) &&
           is_same_size(profile_[i], profile_[i].grid, "launch__grid_size", launch.grid) &&
           is_same_size(profile_[i], profile_[i].block, "launch__block_size", launch.block);
  };

  // Profiled launches must match the program's in order, and each must leave enough launches for the later
  // ones.
  for (std::size_t i = 0, next = 0; i < profile_.size(); ++i, ++next) {
    while (next < commands.size() && !fits(i, next)) ++next;
    if (next < commands.size()) continue;
    throw InputError(
        "{}: its launch {}, of {} with {} blocks of {}, has no match in the program; run both with the "
        "same arguments",
        file_.string(), i + 1, profiled_names[i], fmt::join(profile_[i].grid, "x"),
        fmt::join(profile_[i].block, "x"));
  }
  std::size_t latest = commands.size();
  for (std::size_t i = profile_.size(); i-- > 0;) {
    do --latest;
    while (!fits(i, latest));
  }
  std::vector<std::size_t> starts;
  for (std::size_t command = 0; command <= latest; ++command) {
    if (fits(0, command)) starts.push_back(command);
  }

  std::vector<unsigned> numbers;
  for (std::size_t i = 0, next = first ? starts.front() : first_profiled(trace, starts); i < profile_.size();
       ++i, ++next) {
    while (!fits(i, next)) ++next;
    numbers.push_back(trace.launch_number(next));
  }
  return numbers;
}

// An export does not say how many launches `ncu -s` skipped, but its instruction counts may.
std::size_t NcuExport::first_profiled(const trace::TraceReader& trace,
                                      const std::vector<std::size_t>& candidates) const {
  if (candidates.size() == 1) return candidates.front();
  std::vector<double> counts;
  const auto measured = profile_[0].metrics.find("smsp__inst_executed.sum");
  const bool is_measured = measured != profile_[0].metrics.end();
  for (const std::size_t command : candidates) {
    counts.push_back(static_cast<double>(warp_instructions(trace, command)));
    if (is_measured && counts.back() == measured->second) return command;
  }
  if (is_measured) {
    const auto distance = [&](double count) { return std::abs(count - measured->second); };
    return candidates[std::ranges::min_element(counts, {}, distance) - counts.begin()];
  }
  const auto other =
      std::ranges::find_if(counts, [&](double count) { return std::abs(count / counts[0] - 1) > 0.01; });
  if (other == counts.end()) return candidates.front();
  throw InputError(
      "{}: it may start at the program's launch {} or {}, which differ; say which with --first-launch N, or "
      "ask "
      "ncu for smsp__inst_executed.sum",
      file_.string(), trace.launch_number(candidates.front()),
      trace.launch_number(candidates[other - counts.begin()]));
}

ProgramComparison NcuExport::compare(const Program& program,
                                     const std::vector<metrics::KernelResult>& simulated) const {
  Measurement measurement{{.card = profile_[0].card, .empty_kernel_cycles = gpu_.launch_overhead()}};
  for (std::size_t i = 0; i < profile_.size(); ++i) {
    measurement.kernels.push_back(
        {.name = profile_[i].kernel,
         .grid = simulated.at(i).grid,
         .block = simulated[i].block,
         .cycles = static_cast<std::uint64_t>(std::llround(profile_[i].metrics.at(kCycles))),
         .metrics = profile_[i].metrics});
  }
  return validation::compare(program, measurement, simulated);
}

std::vector<std::string> NcuExport::notes() const {
  std::vector<std::string> notes{
      "An export does not identify the code; equal instruction counts suggest that it is the same."};
  const ProfiledLaunch& first = profile_[0];
  if (!first.card.empty() && first.card != gpu_.product)
    notes.push_back(
        fmt::format("It was measured on an {}, and the config describes an {}.", first.card, gpu_.product));
  const auto clock = first.metrics.find("gpc__cycles_elapsed.avg.per_second");
  if (clock != first.metrics.end() && std::abs(clock->second / gpu_.clocks.sm - 1) > 0.12) {
    notes.push_back(
        fmt::format("Its SMs ran at {0:.0f} MHz, and the config's at {1:.0f}. Profile with --clock-control "
                    "none, or give --set clocks.sm={0:.0f}MHz.",
                    clock->second / 1e6, gpu_.clocks.sm / 1e6));
  }
  return notes;
}

}  // namespace warpsim::validation
