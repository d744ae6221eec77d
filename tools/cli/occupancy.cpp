#include "tools/explore/occupancy.hpp"

#include <cmath>
#include <memory>
#include <optional>

#include "sim/config/units.hpp"
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/text.hpp"
#include "tools/cli/answer_options.hpp"
#include "tools/cli/outputs.hpp"
#include "tools/cli/replay_options.hpp"
#include "tools/cli/subject_options.hpp"
#include "tools/explore/trace_source.hpp"

namespace warpsim::cli {
namespace {

std::uint64_t parse_extent(std::string_view option, const std::string& text, std::uint64_t most) {
  const std::vector<std::string_view> sides = split(text, "xX,");
  std::uint64_t product = sides.empty() || sides.size() > 3 ? 0 : 1;
  for (const std::string_view side : sides) {
    // "1,024" is not 1 by 24.
    const std::int64_t length = side.starts_with('0') ? 0 : parse_integer(side).value_or(0);
    product = length <= 0 || product > most / length ? 0 : product * length;
  }
  if (product == 0) throw InputError("{} {}: give 1 to {} in all, as in 256 or 16x16", option, text, most);
  return product;
}

std::uint64_t parse_shared(const std::string& text) {
  try {
    const double bytes = config::parse_quantity(text, config::Unit::Size);
    if (bytes < 0 || bytes > 1 << 30) throw InputError("give 0 to 1 GiB");
    return static_cast<std::uint64_t>(std::ceil(bytes));
  } catch (const InputError& error) {
    throw InputError("--shared {}: {}", text, error.what());
  }
}

struct OccupancyCommand {
  SubjectOptions subject;
  GpuOptions gpu;
  KernelOption kernel;
  AnswerOptions outputs;
  std::string block, grid, shared;
  std::optional<unsigned> registers, barriers;
  std::optional<int> carveout;

  void run() const {
    const config::Config config = gpu.load();
    std::vector<explore::OccupancyQuestion> questions{{.needs = {.registers = 32, .barriers = 1}}};
    put_numbers_in(questions[0]);
    if (subject.is_empty()) {
      if (block.empty()) throw InputError("give a trace, FILE.cu or -- PROGRAM, or else --block; see --help");
      check_outputs({outputs.json, outputs.html}, {}, {gpu.gpu});
    } else {
      const trace::LaunchFilter wanted = kernel.filter();
      catch_interrupts();
      explore::TraceSource source(subject.one(), wanted);
      check_outputs({outputs.json, outputs.html}, {source.subject()}, {gpu.gpu});
      questions = explore::occupancy_questions(trace::TraceReader(source.trace_for(config)), wanted);
      for (explore::OccupancyQuestion& question : questions) put_numbers_in(question);
    }
    outputs.deliver(explore::answer_occupancy(questions, config));
  }

  void put_numbers_in(explore::OccupancyQuestion& question) const {
    gpu::BlockNeeds& needs = question.needs;
    if (!block.empty()) needs.threads = parse_extent("--block", block, config::kMaxThreadsPerBlock);
    if (!grid.empty()) question.grid = parse_extent("--grid", grid, std::uint64_t{1} << 52);
    if (!shared.empty()) needs.shared_bytes = parse_shared(shared);
    needs.registers = registers.value_or(needs.registers);
    needs.barriers = barriers.value_or(needs.barriers);
    needs.carveout_percent = carveout.value_or(needs.carveout_percent);
  }
};

}  // namespace

void add_occupancy(CLI::App& app, Context& context) {
  const auto occupancy = std::make_shared<OccupancyCommand>(OccupancyCommand{{context}});
  CLI::App* command = app.add_subcommand(
      "occupancy", "Calculate how many blocks fit in an SM, what limits them, and the waves");
  occupancy->subject.add_to(*command,
                            "A trace, a capture or .cu files. The options below override its kernels' launch "
                            "parameters. Without a file, --block is required");
  occupancy->gpu.add_to(*command);
  occupancy->kernel.add_to(*command);
  occupancy->outputs.add_to(*command);
  command->add_option("--block,--threads", occupancy->block, "Threads per block")->type_name("N[xN[xN]]");
  command->add_option("--grid,--blocks", occupancy->grid, "Blocks in the grid")->type_name("N[xN[xN]]");
  command->add_option("--registers", occupancy->registers, "Registers per thread, 32 if no kernel is given")
      ->check(CLI::Range(1U, config::kMaxRegistersPerThread));
  command
      ->add_option("--shared", occupancy->shared, "Static and dynamic shared memory per block, such as 48KiB")
      ->type_name("SIZE");
  command->add_option("--barriers", occupancy->barriers, "Named barriers per block, 1 if no kernel is given")
      ->check(CLI::Range(0, 16));
  command
      ->add_option("--carveout", occupancy->carveout,
                   "The preferred shared-memory carve-out, in percent of the maximum")
      ->check(CLI::Range(0, 100));
  command->footer(
      "Examples:\n  warpsim occupancy --block 256 --registers 72 --shared 24KiB --grid 1000\n"
      "  warpsim occupancy --gpu a100 --html occupancy.html gemm.cu\n"
      "  warpsim occupancy --registers 128 traces/sgemm_tiled.wst");
  command->callback([occupancy] { occupancy->run(); });
}

}  // namespace warpsim::cli
