#include "sim/views/names.hpp"

#include <fmt/core.h>

#include "sim/support/text.hpp"

namespace warpsim::views {

char letter(metrics::Stall state) {
  constexpr std::pair<std::string_view, char> kLetters[] = {
      {"selected", 'I'},        {"not_selected", 'r'},     {"wait", '.'},
      {"long_scoreboard", 'M'}, {"short_scoreboard", 's'}, {"math_pipe_throttle", 'p'},
      {"mio_throttle", 'q'},    {"lg_throttle", 'Q'},      {"tex_throttle", 'T'},
      {"barrier", 'B'},         {"membar", 'F'},           {"branch_resolving", 'j'},
      {"no_instruction", 'f'},  {"imc_miss", 'c'},         {"dispatch_stall", 'd'},
      {"drain", 'x'},           {"sleeping", 'z'},         {"gmma", 'G'}};
  for (const auto& [reason, code] : kLetters) {
    if (reason == info(state).name) return code;
  }
  return '?';
}

std::string_view name(metrics::PipeGroup pipe) {
  using enum metrics::PipeGroup;
  switch (pipe) {
    case Fma: return "FP32";
    case Alu: return "integer";
    case Fp16: return "FP16";
    case Fp64: return "FP64";
    case Xu: return "special";
    case Uniform: return "uniform";
    case Cbu: return "branch";
    case Adu: return "control";
    case Lsu: return "load/store";
    case Tensor: return "tensor";
    default: return "";
  }
}

std::string name(const metrics::WarpTimeline& warp) {
  return fmt::format("block {} warp {}", warp.block, warp.index);
}

std::string_view opcode(const trace::CodeLine& line) {
  for (const std::string_view word : split(line.sass, " \t.")) {
    if (!word.starts_with('@')) return word;
  }
  return {};
}

std::string describe_window(const metrics::Timeline& timeline) {
  if (timeline.sm_last == 0) return fmt::format("SM {} ran no block of this launch.", timeline.sm);
  const std::string worked = fmt::format("{} to {}", timeline.sm_first, timeline.sm_last - 1);
  if (timeline.warps.empty()) {
    return fmt::format("SM {} has no warp in the window from cycle {}; it was active in cycles {}.",
                       timeline.sm, timeline.from, worked);
  }
  const std::string shown =
      fmt::format("SM {}, cycles {} to {}", timeline.sm, timeline.from, timeline.until - 1);
  if (!timeline.cuts_warps()) return shown + ", which is all the time that it was active.";
  return fmt::format("{}. It was active in cycles {}.", shown, worked);
}

std::string describe_block_limit(const metrics::Timeline& timeline, std::uint64_t blocks) {
  if (timeline.blocks.size() == blocks) return {};
  return fmt::format("Only the first {} of {} blocks are shown.", timeline.blocks.size(), blocks);
}

}  // namespace warpsim::views
