#include "sim/trace/accel_sim/site_table.hpp"

#include <algorithm>
#include <numeric>

#include "sim/isa/architectures.hpp"
#include "sim/isa/dependence.hpp"
#include "sim/trace/encoding.hpp"

namespace warpsim::trace::accel_sim {
namespace {

constexpr std::uint32_t kMaxInstructions = 1 << 18;
constexpr std::size_t kMaxFunctions = 1024;
constexpr std::size_t kMaxJumps = 1 << 14;

}  // namespace

std::uint32_t SiteTable::search(std::uint32_t previous, std::uint32_t offset, Words& words) {
  std::vector<std::uint32_t>& here = by_offset_[offset];
  auto found =
      std::ranges::find_if(here, [&](std::uint32_t n) { return take(entries_[n].site, offset, words); });
  if (found == here.end()) {
    if (entries_.size() == kMaxInstructions || offset / isa::kInstructionBytes >= kMaxInstructions)
      throw InputError("the kernel's code is over the limit of {} instructions", kMaxInstructions);
    unsigned function = previous == kNone ? 0 : entries_[previous].function;
    if (std::ranges::any_of(here, [&](std::uint32_t n) { return entries_[n].function == function; }))
      function = functions_++;
    if (functions_ > kMaxFunctions) throw InputError("the kernel has over {} functions", kMaxFunctions);
    entries_.push_back({read_site(words), function});
    entries_.back().site.offset = offset;
    found = here.insert(here.end(), static_cast<std::uint32_t>(entries_.size() - 1));
  }
  if (previous != kNone) {
    entries_[previous].successor = *found;
    transitions_.emplace(previous, *found);
    if (transitions_.size() > entries_.size() + kMaxJumps)
      throw InputError("the kernel has over {} different jumps", kMaxJumps);
  }
  return *found;
}

// One barrier whose number or count is unknown makes the others' useless too.
void SiteTable::settle_barriers(Kernel& kernel) {
  std::vector<Site*> barriers;
  for (Entry& entry : entries_) {
    if (entry.site.instruction.opcode == isa::Opcode::BAR) barriers.push_back(&entry.site);
  }
  const bool all_known =
      std::ranges::all_of(barriers, [](const Site* site) { return named_barrier(*site).has_value(); });
  bool loses_names = false;
  for (Site* site : barriers) {
    kernel.barriers =
        std::max(kernel.barriers, all_known ? named_barrier(*site).value_or(std::pair(0U, 0U)).first + 1 : 1);
    if (all_known) continue;
    loses_names |= std::erase(site->instruction.modifiers, "ARV") != 0 || !site->sources.empty() ||
                   std::ranges::any_of(site->immediates, [](std::int64_t value) { return value != 0; });
    site->immediates = {0, 0};
    site->sources.clear();
  }
  if (loses_names) kernel.notes.emplace_back("Its named barriers are taken as barriers of the whole block.");
}

std::vector<std::uint32_t> SiteTable::lay_out(Kernel& kernel) {
  settle_barriers(kernel);
  std::vector<std::uint32_t> order(entries_.size()), pcs(entries_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](std::uint32_t n) { return std::pair(entries_[n].function, entries_[n].site.offset); });

  // Code that never ran becomes NOPs, so that a branch over it stays one. The kernel's own function keeps its
  // offsets, unless it is from before Volta, whose instructions were half as long.
  std::vector<const Site*> placed;
  const Entry* last = nullptr;
  for (const std::uint32_t number : order) {
    const Entry& entry = entries_[number];
    const std::size_t own_place = entry.site.offset / isa::kInstructionBytes;
    if (entry.function == 0 && isa::has_16_byte_instructions(kernel.architecture)) {
      placed.resize(std::max(placed.size(), own_place));
    } else if (last != nullptr && (last->function != entry.function ||
                                   entry.site.offset - last->site.offset > isa::kInstructionBytes)) {
      placed.push_back(nullptr);
    }
    pcs[number] = static_cast<std::uint32_t>(placed.size());
    placed.push_back(&entry.site);
    last = &entry;
  }
  for (std::size_t pc = 0; pc < placed.size(); ++pc) {
    const Site* const site = placed[pc];
    kernel.code.push_back(
        site == nullptr ? CodeLine{"NOP"}
                        : CodeLine{.sass = site->sass(pc + 1 < placed.size() ? placed[pc + 1] : nullptr),
                                   .line = site->source_line});
    if (kernel.code.back().line != 0) kernel.files = {"(unnamed source)"};
  }
  for (const auto& [from, to] : transitions_) {
    if (pcs[to] != pcs[from] + 1) kernel.jumps.push_back({pcs[from], pcs[to]});
  }

  const std::vector<isa::Instruction> code = parse_code(kernel);
  const auto controls = isa::derive_control_codes(code, isa::usages(code), kernel.jumps,
                                                  isa::assumed_speeds(kernel.scheduled_for()));
  for (std::size_t pc = 0; pc < code.size(); ++pc) kernel.code[pc].control = controls[pc];
  return pcs;
}

}  // namespace warpsim::trace::accel_sim
