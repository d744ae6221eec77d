#include <memory>

#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/replay_options.hpp"
#include "tools/cli/workload.hpp"

namespace warpsim::cli {
namespace {

struct TraceCommand {
  Workload workload;
  GpuOptions gpu;
  std::string output;
  unsigned threads = usable_cores();

  void run() const {
    if (const auto given = workload.given_trace(); !given.empty()) {
      throw InputError("{} is not a .cu file; to trace a program, put -- before it", given.string());
    }
    workload.protect_inputs(output);
    catch_interrupts();
    workload.trace(gpu.load(), output, threads);
  }
};

}  // namespace

void add_trace(CLI::App& app, Context& context) {
  const auto trace = std::make_shared<TraceCommand>(TraceCommand{Workload(context)});
  CLI::App* command = app.add_subcommand("trace", "Run a CUDA program without a GPU, and keep its trace");
  trace->workload.add_to(*command, "CUDA sources; after --, their arguments, or a program and its arguments");
  trace->gpu.add_to(*command);
  command->add_option("-o,--output", trace->output, "The trace to write")->type_name("TRACE")->required();
  add_threads_option(*command, trace->threads);
  command->footer(
      "Examples:\n  warpsim trace -o gemm.wst gemm.cu -- 512\n  warpsim trace --gpu a100 -o app.wst -- "
      "./app");
  command->callback([trace] { trace->run(); });
}

}  // namespace warpsim::cli
