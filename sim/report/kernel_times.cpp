#include "sim/report/kernel_times.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "sim/support/text.hpp"

namespace warpsim::report {
namespace {

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Without what is in parentheses, the scopes before each name, and the return type.
std::string bare_name(std::string_view kernel) {
  std::string bare;
  int depth = 0;
  for (const char letter : kernel.substr(kernel.starts_with("void ") ? 5 : 0)) {
    depth += letter == '(' ? 1 : 0;
    if (depth == 0) bare += letter;
    depth -= letter == ')' && depth > 0 ? 1 : 0;
  }
  for (std::size_t end = 0; (end = bare.find("::", end)) != std::string::npos;) {
    // PyTorch tells its operations apart by the function that a lambda is in.
    if (std::string_view(bare).substr(end + 2).starts_with('{')) {
      bare.erase(end, std::min(bare.find_first_of(",>", end), bare.size()) - end);
      continue;
    }
    std::size_t start = end;
    while (start > 0 && is_in_word(bare[start - 1])) --start;
    bare.erase(start, end + 2 - start);
    end = start;
  }
  return bare;
}

}  // namespace

std::vector<KernelTime> kernel_times(const metrics::RunResult& run) {
  std::vector<KernelTime> times;
  std::map<std::string_view, std::size_t> positions;
  double total = 0;
  for (const metrics::KernelResult& kernel : run.kernels) {
    const auto [position, is_new] = positions.try_emplace(kernel.name, times.size());
    if (is_new) times.push_back({&kernel});
    KernelTime& time = times[position->second];
    if (kernel.cycles > time.longest->cycles) time.longest = &kernel;
    ++time.launches;
    time.cycles += kernel.cycles;
    const double nanoseconds = kernel.metrics.at("gpu__time_duration.sum");
    time.nanoseconds += nanoseconds;
    total += nanoseconds;
  }
  for (KernelTime& time : times) time.share = time.nanoseconds / total;
  std::ranges::stable_sort(times, std::greater{}, &KernelTime::nanoseconds);
  return times;
}

std::string brief_name(std::string_view kernel) {
  constexpr std::size_t kWidth = 70;
  const std::string name = printable(kernel.size() > kWidth ? bare_name(kernel) : kernel);
  return name.size() > kWidth ? name.substr(0, kWidth - 3) + "..." : name;
}

}  // namespace warpsim::report
