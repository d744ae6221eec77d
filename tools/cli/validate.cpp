#include <filesystem>
#include <memory>
#include <optional>

#include "sim/gpu/simulate.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "tools/cli/validation_options.hpp"
#include "validation/accuracy/batch.hpp"
#include "validation/accuracy/report.hpp"
#include "validation/accuracy/work_folder.hpp"

namespace warpsim::cli {
namespace {

using namespace validation;
namespace fs = std::filesystem;

struct ValidateCommand {
  ValidationOptions options;
  GpuOptions gpu;
  double tolerance_percent = 15;
  std::string json;

  ExitStatus run() const {
    const config::Config model = gpu.load();
    Validation result{.gpu = model.name, .tolerance = tolerance_percent / 100};
    std::vector<Program> programs;
    std::vector<Measurement> measurements;
    for (const Program& program : select_programs(options.programs)) {
      const fs::path file = measurement_path(program, model.name, options.measured);
      protect_inputs({program.source, file});
      if (fs::exists(file)) {
        programs.push_back(program);
        measurements.push_back(read_measurement(file));
      } else if (program.asked_by_name) {
        throw InputError("there is no {}; `warpsim measure` makes it on such a card", file.string());
      } else {
        result.unmeasured.push_back(program.name);
      }
    }
    if (programs.empty()) {
      throw InputError("nothing asked for was measured on the {}; `warpsim measure` does that on such a card",
                       model.name);
    }
    std::optional<OutputFile> json_file;
    if (!json.empty()) json_file.emplace(json);

    // The programs see the card as it was measured; --set changes only the model that replays them.
    const WorkFolder work(options.work, config::load(gpu.gpu));
    result.nvcc = work.nvcc_version();
    result.programs.resize(programs.size());
    Batch batch(programs);
    batch.run("simulating", options.jobs, [&](std::size_t i) {
      const trace::TraceReader trace(work.trace(programs[i]));
      result.programs[i] = compare(programs[i], measurements[i], gpu::simulate(trace, model).kernels);
    });
    result.failed = batch.failed_names();
    std::erase_if(result.programs, [](const ProgramComparison& done) { return done.program.source.empty(); });

    fmt::print("{}", to_text(result));
    if (json_file) {
      json_file->write(to_json(result));
      json_file->commit();
    }
    batch.throw_if_failed();
    return result.objections().empty() ? kSuccess : kOutsideTolerance;
  }

  void protect_inputs(std::initializer_list<fs::path> inputs) const {
    for (const fs::path& input : inputs) {
      std::error_code ignored;
      if (fs::equivalent(input, json, ignored) || fs::equivalent(gpu.gpu, json, ignored)) {
        throw InputError("{} is an input; write elsewhere", json);
      }
    }
  }
};

}  // namespace

void add_validate(CLI::App& app, Context& context) {
  const auto validate = std::make_shared<ValidateCommand>();
  CLI::App* command =
      app.add_subcommand("validate", "Set simulated cycles beside those measured on a real GPU");
  validate->options.add_to(*command);
  validate->gpu.add_to(*command);
  command
      ->add_option("--tolerance", validate->tolerance_percent,
                   "The largest mean absolute cycle error that passes")
      ->type_name("PERCENT")
      ->check(CLI::Range(0.0, 10000.0))
      ->capture_default_str();
  command->add_option("--json", validate->json, "Also write every metric, measured and simulated")
      ->type_name("FILE");
  command->footer(
      "Examples:\n  warpsim validate basic\n  warpsim validate --gpu h200 --work build/validation spmv "
      "softmax");
  command->callback([validate, &context] {
    if (!context.after_dashes.empty()) throw InputError("programs are validated without arguments");
    context.status = validate->run();
  });
}

}  // namespace warpsim::cli
