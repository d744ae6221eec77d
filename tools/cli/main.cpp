#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "sim/config/parameters.hpp"
#include "sim/gpu/simulate.hpp"
#include "sim/support/error.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/text.hpp"
#include "tools/cli/commands.hpp"

namespace warpsim::cli {

void GpuOptions::add_to(CLI::App& command) {
  command.add_option("--gpu", gpu, "a100, h100, h200, l40, rtx4090 or a YAML file")
      ->type_name("NAME|FILE")
      ->capture_default_str();
  command.add_option("--set", overrides, "Change one parameter, such as l2.size=20MiB; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

config::Config GpuOptions::load() const {
  config::Config config = config::load(gpu, overrides);
  gpu::check_policies(config);
  for (const std::string& note : config::roundings(config)) fmt::print(stderr, "warpsim: note: {}\n", note);
  return config;
}

namespace {

int fail(ExitStatus status, std::string_view kind, std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "warpsim: {}: {}\n", kind, printable(message));
  return status;
}

int run(int argc, char** argv) {
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  Context context{.after_dashes = {dashes == end ? end : dashes + 1, end}};

  CLI::App app("A cycle-level simulator of NVIDIA GPUs", "warpsim");
  app.set_version_flag("--version", "warpsim " WARPSIM_VERSION);
  app.require_subcommand(1);
  app.footer("Examples:\n  warpsim lesson\n  warpsim run gemm.cu\n  warpsim run " +
             installation::data("traces/saxpy.wst").string() + "\n  warpsim run --help");
  add_run(app, context);
  add_trace(app, context);
  add_convert(app, context);
  add_sweep(app, context);
  add_compare(app, context);
  add_explain(app, context);
  add_occupancy(app, context);
  add_timeline(app, context);
  add_lesson(app, context);
  add_config(app, context);
  add_measure(app, context);
  add_calibrate(app, context);
  add_validate(app, context);
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kBadInput;
  }
  if (std::fflush(stdout) != 0) throw InputError("cannot write to standard output");
  return context.status;
}

}  // namespace
}  // namespace warpsim::cli

int main(int argc, char** argv) {
  using namespace warpsim;
  try {
    return cli::run(argc, argv);
  } catch (const Interrupted&) {
    exit_as_interrupted();
  } catch (const InputError& error) {
    return cli::fail(cli::kBadInput, "error", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return cli::fail(cli::kBadInput, "error", error.what());
  } catch (const ProgramError& error) {
    return cli::fail(cli::kProgramFailed, "error", error.what());
  } catch (const std::exception& error) {
    return cli::fail(cli::kBug, "internal error", error.what());
  }
}
