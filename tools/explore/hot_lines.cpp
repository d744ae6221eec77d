#include "tools/explore/hot_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/isa/usage.hpp"
#include "sim/report/remedies.hpp"
#include "sim/report/source_files.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/encoding.hpp"

namespace warpsim::explore {
namespace {

using metrics::kStalls;
using metrics::Stall;

/// The stall cycles of an instruction or of a source line.
struct Loss {
  std::array<double, kStalls.size()> cycles{};
  metrics::InstructionCounts counts;
  metrics::InstructionCounts uncoalesced;  // for a line: the sums over its uncoalesced instructions

  double& operator[](Stall reason) { return cycles[static_cast<std::size_t>(reason)]; }
  double total() const { return std::accumulate(cycles.begin(), cycles.end(), 0.0); }
};

/// Moves waits from the instructions that suffer them to those that cause them.
class Blame {
 public:
  Blame(const trace::Kernel& kernel, std::vector<Loss>& losses)
      : kernel_(kernel), code_(trace::parse_code(kernel)), suffered_(losses), losses_(losses) {}

  void assign() {
    for (std::size_t pc = 0; pc < code_.size(); ++pc) {
      for (const Stall reason : {Stall::LongScoreboard, Stall::ShortScoreboard}) {
        if (suffered_[pc][reason] > 0) move(pc, reason, producers(pc, reason == Stall::LongScoreboard));
      }
      if (suffered_[pc][Stall::Barrier] > 0) move(pc, Stall::Barrier, barrier_before(pc));
    }
  }

 private:
  bool sets_long_scoreboard(std::size_t pc) const {
    using enum isa::Opcode;
    constexpr isa::Opcode kShared[] = {LDS, LDSM, STS, STSM, ATOMS, LDC};
    return isa::usage(code_[pc]).access != isa::AccessKind::None &&
           std::ranges::count(kShared, code_[pc].opcode) == 0;
  }

  // The instructions that set the scoreboards on which `waiter` waits. The search goes backwards, wraps
  // around for loops, and stops at an earlier wait on the same scoreboard.
  std::vector<std::size_t> producers(std::size_t waiter, bool is_long) const {
    std::vector<std::size_t> found;
    unsigned scoreboards = kernel_.code[waiter].control.wait_mask, raised = 0;
    for (std::size_t back = 1; back <= code_.size() && scoreboards != 0; ++back) {
      const std::size_t pc = (waiter + code_.size() - back) % code_.size();
      if (back == waiter + 1 && !found.empty()) break;
      if (losses_[pc].counts.executions == 0) continue;
      const isa::ControlCode& control = kernel_.code[pc].control;
      const unsigned raises = scoreboards & (1U << control.write_counter | 1U << control.read_counter);
      if (raises != 0 && sets_long_scoreboard(pc) == is_long) found.push_back(pc);
      raised |= raises;
      scoreboards &= ~(control.wait_mask & raised);
    }
    return found;
  }

  // A warp may run on for some instructions before a barrier holds it.
  std::vector<std::size_t> barrier_before(std::size_t waiter) const {
    constexpr std::size_t kFarthest = 32;
    if (code_[waiter].opcode == isa::Opcode::UCGABAR_WAIT) return {};
    for (std::size_t back = 1; back <= std::min(waiter, kFarthest); ++back) {
      const isa::Opcode opcode = code_[waiter - back].opcode;
      if (opcode == isa::Opcode::BAR || opcode == isa::Opcode::UCGABAR_WAIT ||
          opcode == isa::Opcode::WARPGROUP)
        return {waiter - back};
    }
    return {};
  }

  // A load that touches more sectors takes a larger share.
  void move(std::size_t from, Stall reason, const std::vector<std::size_t>& to) {
    const auto weight = [&](std::size_t pc) {
      const metrics::InstructionCounts& counts = losses_[pc].counts;
      return static_cast<double>(1 + std::max(counts.executions + counts.bank_conflicts, counts.sectors));
    };
    double weights = 0;
    for (const std::size_t pc : to) weights += weight(pc);
    if (!to.empty()) losses_[from][reason] -= suffered_[from][reason];
    for (const std::size_t pc : to) losses_[pc][reason] += suffered_[from][reason] * weight(pc) / weights;
  }

  const trace::Kernel& kernel_;
  std::vector<isa::Instruction> code_;
  std::vector<Loss> suffered_;
  std::vector<Loss>& losses_;
};

// The whole statement that ends on this line, since the last line of an `asm` says little by itself.
std::string statement_at(const std::vector<std::string>& source, unsigned number) {
  constexpr std::size_t kLongest = 100;
  if (number > source.size()) return "";
  std::string text;
  for (const std::string& line : std::span(source).first(number)) {
    const std::string_view words = trim(line);
    const bool continues =
        words.starts_with(':') || words.starts_with('"') || text.ends_with(',') || text.ends_with('(');
    text = continues && !text.starts_with("//") && !text.starts_with('#') ? fmt::format("{} {}", text, words)
                                                                          : std::string(words);
  }
  return text.size() > kLongest ? text.substr(0, kLongest - 3) + "..." : text;
}

std::string reasons_for(const Loss& loss, const std::string& costliest) {
  constexpr double kWorthSaying = 0.2;
  std::vector<std::size_t> order(kStalls.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t reason) { return loss.cycles[reason]; });
  std::vector<std::string> parts;
  for (const std::size_t reason : order) {
    const double share = loss.cycles[reason] / loss.total();
    if (!parts.empty() && share < kWorthSaying) break;
    parts.push_back(fmt::format("{:.0f}% {}", 100 * share, kStalls[reason].meaning));
  }
  if (costliest.find("SYNCS.PHASECHK") != std::string::npos)
    parts.emplace_back("this is a wait at an mbarrier");
  const metrics::InstructionCounts& counts = loss.counts;
  const auto ratio = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
  };
  if (const metrics::InstructionCounts& wasteful = loss.uncoalesced; wasteful.sectors != 0) {
    parts.push_back(fmt::format("uncoalesced: {:.1f} times the sectors that its bytes need",
                                ratio(wasteful.sectors, wasteful.sectors - wasteful.excess_sectors)));
  }
  if (ratio(counts.bank_conflicts, counts.executions) > kWorthSaying)
    parts.push_back(fmt::format("{} bank conflicts", counts.bank_conflicts));
  if (counts.divergent_branches != 0)
    parts.push_back(fmt::format("{} divergent branches", counts.divergent_branches));
  if (const double lanes = ratio(counts.active_lanes, counts.executions); lanes > 0 && lanes < 24)
    parts.push_back(fmt::format("only {:.1f} of 32 lanes active", lanes));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

std::string place_of(const trace::Kernel& kernel, std::size_t pc) {
  const trace::CodeLine& code = kernel.code[pc];
  if (code.line == 0) return fmt::format("pc {:#x}", pc * isa::kInstructionBytes);
  return fmt::format("{}:{}", std::filesystem::path(kernel.files.at(code.file)).filename().string(),
                     code.line);
}

std::vector<HotLine> hot_lines(const trace::Kernel& kernel,
                               std::span<const metrics::KernelResult* const> launches, std::size_t most,
                               std::span<const std::filesystem::path> source_folders) {
  std::vector<Loss> losses(kernel.code.size());
  double all_cycles = 0;
  for (const metrics::KernelResult* launch : launches) {
    const auto working = static_cast<double>(launch->cycles - launch->overhead_cycles);
    const double each = working / std::max(1.0, launch->metrics.at("smsp__warps_active.sum"));
    all_cycles += working;
    for (std::size_t pc = 0; pc < losses.size(); ++pc) {
      const metrics::InstructionCounts& counts = launch->instructions.at(pc);
      losses[pc].counts += counts;
      for (std::size_t i = 0; i < kStalls.size(); ++i)
        losses[pc].cycles[i] += each * static_cast<double>(counts.warp_cycles[i]);
      losses[pc][Stall::Selected] = 0;
    }
  }
  Blame(kernel, losses).assign();

  struct Line {
    Loss loss;
    std::size_t costliest = 0;
  };
  std::map<std::tuple<unsigned, unsigned, std::size_t>, Line> by_place;
  for (std::size_t pc = 0; pc < losses.size(); ++pc) {
    const trace::CodeLine& code = kernel.code[pc];
    Line& line =
        by_place.try_emplace({code.file, code.line, code.line == 0 ? pc : 0}, Line{{}, pc}).first->second;
    line.loss.counts += losses[pc].counts;
    if (report::is_uncoalesced(losses[pc].counts)) line.loss.uncoalesced += losses[pc].counts;
    for (std::size_t i = 0; i < kStalls.size(); ++i) line.loss.cycles[i] += losses[pc].cycles[i];
    if (losses[pc].total() > losses[line.costliest].total()) line.costliest = pc;
  }
  std::vector<Line> lines;
  for (const auto& entry : by_place) {
    if (entry.second.loss.total() >= 0.005 * all_cycles) lines.push_back(entry.second);
  }
  std::ranges::stable_sort(lines, std::greater{}, [](const Line& line) { return line.loss.total(); });
  lines.resize(std::min(lines.size(), most));

  std::vector<HotLine> result;
  for (const auto& [loss, pc] : lines) {
    const trace::CodeLine& code = kernel.code[pc];
    const std::string file = code.line == 0 ? "" : kernel.files.at(code.file);
    HotLine& hot = result.emplace_back(
        HotLine{.file = file,
                .line = code.line,
                .source = statement_at(report::read_source(file, source_folders), code.line),
                .sass = code.sass,
                .pc = static_cast<unsigned>(pc),
                .cycles = loss.total(),
                .share = loss.total() / all_cycles,
                .why = reasons_for(loss, code.sass),
                .place = place_of(kernel, pc)});
    for (std::size_t i = 0; i < kStalls.size(); ++i) {
      if (loss.cycles[i] >= 0.5) hot.cycles_by_reason[std::string(kStalls[i].name)] = loss.cycles[i];
    }
  }
  return result;
}

}  // namespace warpsim::explore
