#include <algorithm>
#include <memory>

#include "frontend/capturing/capture_program.hpp"
#include "sim/capture/capture.hpp"
#include "sim/config/units.hpp"
#include "sim/report/numbers.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/replay_options.hpp"

namespace warpsim::cli {
namespace {

std::uint64_t parse_size_limit(const std::string& text) {
  constexpr double kLeast = 1 << 10, kMost = 0x1p50;
  const double bytes = config::parse_quantity(text, config::Unit::Size);
  if (bytes < kLeast || bytes > kMost)
    throw InputError("--max-size {} is not between 1KiB and 1024TiB", text);
  return static_cast<std::uint64_t>(bytes);
}

struct CaptureCommand {
  capture::Settings settings;
  KernelOption kernel;
  std::string max_size = config::format_quantity(capture::kDefaultMaxBytes, config::Unit::Size);

  void run(const std::vector<std::string>& command) {
    if (command.empty()) throw InputError("give the program after --; see --help");
    settings.kernel = kernel.text;
    settings.max_bytes = parse_size_limit(max_size);
    catch_interrupts();
    const capturing::CaptureResult result = capturing::capture_program(command, settings);
    for (const capture::Miss& miss : result.journal.misses)
      fmt::print(stderr, "warpsim: warning: {}\n", printable(capture::describe(miss)));
    if (const std::size_t count = result.journal.launches.size(); count != 0) {
      const auto bytes =
          static_cast<double>(std::filesystem::file_size(capture::store_path(settings.folder)));
      const auto repeats = std::ranges::count_if(result.journal.launches, &capture::Launch::repeats);
      fmt::print(stderr, "warpsim: captured {} launch{}{} in {} ({}), with the program's data\n", count,
                 count == 1 ? "" : "es",
                 repeats == 0 ? "" : fmt::format(", of which {} repeat others,", repeats),
                 printable(settings.folder), report::bytes_text(bytes));
    }
    result.require_success(command.front());
  }
};

}  // namespace

void add_capture(CLI::App& app, Context& context) {
  const auto capture = std::make_shared<CaptureCommand>();
  capture::Settings& settings = capture->settings;
  CLI::App* command = app.add_subcommand(
      "capture", "Record a program's kernel launches on a real GPU, to simulate them anywhere");
  command
      ->add_option("-o,--output", settings.folder,
                   "The folder to create. It will hold the program's data, such as model weights")
      ->type_name("DIR")
      ->required();
  capture->kernel.add_to(*command);
  add_from_start_option(*command, settings.from_start, "capture");
  command->add_option("--launch-skip", settings.skip, "Skip this many of the selected launches")
      ->check(CLI::Range(0, 1'000'000'000));
  command
      ->add_option("--launch-count", settings.count, "Capture at most this many launches after those skipped")
      ->check(CLI::Range(1, 1'000'000'000));
  command->add_option("--max-size", capture->max_size, "Stop capturing before the capture exceeds this size")
      ->type_name("SIZE")
      ->capture_default_str();
  command->add_flag("--all-memory", settings.all_memory,
                    "Store every allocation for every launch, and emulate nothing while capturing");
  command->add_flag("--no-reuse{false}", settings.reuse,
                    "Also store the memory of launches that repeat earlier ones");
  command->footer(
      "Examples:\n  warpsim capture -o layer --kernel gemm -- python3 model.py\n"
      "  warpsim capture -o step --profile-from-start off -- python3 train.py\n"
      "  warpsim run --gpu h100 --set l2.size=100MiB layer");
  command->callback([capture, &context] { capture->run(context.after_dashes); });
}

}  // namespace warpsim::cli
