// The kernels, settings and sections of a text trace.
#include "sim/trace/text_parser.hpp"

#include <algorithm>

#include "sim/isa/dependence.hpp"
#include "sim/support/byte_order_mark.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/encoding.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::trace {
namespace {

constexpr std::size_t kMaxNesting = 16;
constexpr std::size_t kMaxSections = 1000;

using Kind = TextStatement::Kind;
using Words = std::vector<std::string_view>;

class Parser {
 public:
  explicit Parser(std::string file) : file_(std::move(file)) {}

  void read_line(std::string_view line, std::uint32_t number) {
    const std::string lower = to_lower(line);
    const Words words = split(lower, " \t");
    if (words[0] == "kernel") {
      start_kernel(trim(line.substr(words[0].size())));
      return;
    }
    if (kernels_.empty()) start_kernel("kernel");
    if (!read_section(words, number) && !read_setting(words)) read_step(line, number);
  }

  std::vector<TextKernel> finish() {
    if (kernels_.empty()) throw InputError("the trace has no instructions");
    finish_kernel();
    return std::move(kernels_);
  }

 private:
  struct OpenSection {
    TextStatement statement;
    std::uint32_t first_pc, line;
  };

  Kernel& kernel() { return kernels_.back().kernel; }
  Launch& launch() { return kernels_.back().command.launch; }
  std::uint32_t next_pc() { return static_cast<std::uint32_t>(kernel().code.size()); }
  std::vector<TextStatement>& body() {
    return open_.empty() ? kernels_.back().body : open_.back().statement.body;
  }

  void start_kernel(std::string_view name) {
    if (name.empty()) throw InputError("kernel needs a name");
    if (!kernels_.empty()) finish_kernel();
    kernels_.emplace_back();
    kernel() = {
        .name = std::string(name), .symbol = std::string(name), .derived_control = true, .files = {file_}};
    launch() = {.block = {isa::kWarpSize}};
  }

  void finish_kernel() {
    if (!open_.empty())
      throw InputError("the section that starts on line {} has no 'end'", open_.back().line);
    Kernel& kernel = this->kernel();
    if (kernel.code.empty()) throw InputError("kernel '{}' has no instructions", kernel.name);
    check_size(launch());
    const std::vector<isa::Instruction> code = parse_code(kernel);
    const std::vector<isa::Usage> usages = isa::usages(code);
    std::erase_if(kernel.jumps, [&](const isa::Jump& jump) { return jump.to >= code.size(); });
    if (kernel.registers == 0) kernel.registers = registers_used(code, usages);
    kernel.barriers = std::ranges::count(code, isa::Opcode::BAR, &isa::Instruction::opcode) > 0 ? 1 : 0;
    if (!kernel.derived_control) return;
    const auto controls =
        derive_control_codes(code, usages, kernel.jumps, isa::assumed_speeds(kernel.architecture));
    for (std::size_t pc = 0; pc < code.size(); ++pc) kernel.code[pc].control = controls[pc];
  }

  static unsigned registers_used(const std::vector<isa::Instruction>& code,
                                 const std::vector<isa::Usage>& usages) {
    unsigned count = 1;
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
      const auto& product = usages[pc].group_product;
      if (!product || product->empty || code[pc].operands.empty()) continue;
      count = std::clamp<unsigned>(code[pc].operands[0].index + product->sum_registers(), count, isa::kRZ);
    }
    for (const isa::Usage& usage : usages) {
      for (const auto* list : {&usage.reads, &usage.writes}) {
        for (const unsigned id : *list) count = id < isa::kRZ ? std::max(count, id + 1) : count;
      }
    }
    return count;
  }

  bool read_setting(const Words& words) {
    const auto number = [&](std::uint64_t least, std::uint64_t most) {
      if (words.size() != 2) throw InputError("{} takes one number", words[0]);
      const std::string_view text = words[1].starts_with("sm_") ? words[1].substr(3) : words[1];
      return static_cast<std::uint32_t>(parse_text_number(text, words[0], least, most));
    };
    if (words[0] == "blocks") {
      launch().grid = {number(1, kMaxBlocks)};
    } else if (words[0] == "cluster") {
      launch().cluster = {number(1, kMaxClusterBlocks)};
    } else if (words[0] == "warps") {
      launch().block = {number(1, 32) * isa::kWarpSize};
    } else if (words[0] == "threads") {
      launch().block = {number(1, 1024)};
    } else if (words[0] == "registers") {
      kernel().registers = number(1, 255);
    } else if (words[0] == "shared") {
      kernel().static_shared_bytes = number(0, 1 << 24);
    } else if (words[0] == "architecture") {
      kernel().architecture = number(80, 90);
    } else if (words[0] == "stream") {
      kernels_.back().command.stream = number(0, 1023);
    } else if (words[0] == "priority") {
      const auto priority = words.size() == 2 ? parse_integer(words[1]) : std::nullopt;
      if (!priority || *priority < -100 || *priority > 100)
        throw InputError("priority takes one number from -100 to 100");
      kernels_.back().command.priority = static_cast<int>(*priority);
    } else {
      return false;
    }
    if (!kernel().code.empty() || !open_.empty()) {
      throw InputError("{} must come before the kernel's instructions", words[0]);
    }
    return true;
  }

  bool read_section(const Words& words, std::uint32_t line) {
    TextStatement section;
    if (words[0] == "end" && words.size() == 1) {
      end_section();
      return true;
    }
    if (words[0] == "repeat") {
      if (words.size() != 2) throw InputError("repeat takes one number");
      section = {.kind = Kind::Repeat, .last = parse_text_number(words[1], "repeat", 1, 1 << 30) - 1};
    } else if (words[0] == "only") {
      section = read_only(words);
    } else {
      return false;
    }
    if (open_.size() == kMaxNesting) throw InputError("sections nest more than {} deep", kMaxNesting);
    if (kernel().jumps.size() == kMaxSections)
      throw InputError("a kernel has more than {} sections", kMaxSections);
    open_.push_back({std::move(section), next_pc(), line});
    return true;
  }

  TextStatement read_only(const Words& words) {
    const bool warps = words.size() == 3 && (words[1] == "warp" || words[1] == "warps");
    const bool blocks = words.size() == 3 && (words[1] == "block" || words[1] == "blocks");
    const Words range = warps || blocks ? split(words[2], "-") : Words{};
    if (range.empty() || range.size() > 2)
      throw InputError("write 'only warp 0', 'only warps 2-3' or 'only block 1'");
    const std::uint64_t most = (warps ? launch().warps_per_block() : launch().grid.count()) - 1;
    const std::uint64_t first = parse_text_number(range.front(), words[1], 0, most);
    return {.kind = warps ? Kind::OnlyWarps : Kind::OnlyBlocks,
            .first = first,
            .last = parse_text_number(range.back(), words[1], first, most)};
  }

  void end_section() {
    if (open_.empty()) throw InputError("this 'end' closes nothing");
    OpenSection section = std::move(open_.back());
    open_.pop_back();
    if (section.first_pc == next_pc()) throw InputError("this section has no instructions");
    if (section.statement.kind == Kind::Repeat) {
      kernel().jumps.push_back({next_pc() - 1, section.first_pc});
    } else if (section.first_pc > 0) {
      kernel().jumps.push_back({section.first_pc - 1, next_pc()});
    }
    body().push_back(std::move(section.statement));
  }

  void read_step(std::string_view line, std::uint32_t number) {
    std::optional<isa::ControlCode> control;
    body().push_back({.step = parse_text_step(line, next_pc(), control)});
    if (body().back().step.multicast >> launch().cluster.count() != 0) {
      throw InputError("multicast= names a rank outside the cluster of {}", launch().cluster.count());
    }
    kernel().derived_control &= !control.has_value();
    kernel().code.push_back(
        {std::string(trim(line.substr(0, line.find(';')))), control.value_or(isa::ControlCode{}), 0, number});
  }

  std::string file_;
  std::vector<TextKernel> kernels_;
  std::vector<OpenSection> open_;
};

}  // namespace

std::vector<TextKernel> parse_text_trace(std::string_view text, const std::string& file) {
  text = without_byte_order_mark(text);
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("{}: this is neither a warpsim trace nor UTF-8 text; to run a program, put -- before it",
                     file);
  }
  Parser parser(file);
  std::uint32_t number = 0;
  try {
    while (!text.empty()) {
      ++number;
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (trim(line).find('\r') != std::string_view::npos)
        throw InputError("lines must end in LF or CRLF, not CR");
      const std::string_view content = trim(line.substr(0, std::min(line.find('#'), line.find("//"))));
      if (!content.empty()) parser.read_line(content, number);
    }
    return parser.finish();
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", file, std::max(number, 1U), error.what());
  }
}

}  // namespace warpsim::trace
