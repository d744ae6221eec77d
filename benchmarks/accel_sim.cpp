// Replays the same traces on Accel-Sim and on one thread of warpsim, each under its A100 config, and compares
// the processor time of the whole processes. docs/speed.md gives the method.
#include <cmath>

#include "benchmarks/processes.hpp"

using namespace warpsim;
using namespace warpsim::benchmarks;
namespace fs = std::filesystem;

namespace {

constexpr const char* kUsage =
    "benchmark_accel_sim PATH/accel-sim.out [--config FILE]... [--keep DIR] [KERNEL]...\n"
    "  --config  gpgpusim.config and trace.config of an A100; by default those in Accel-Sim's tree\n"
    "  --keep    a folder for the traces and Accel-Sim's logs\n";

struct Arguments {
  fs::path binary, keep;
  Words configs, kernels;
};

// Accel-Sim builds into gpu-simulator/bin/release/. Releases up to October 2024 have no A100 config.
Words find_configs(const fs::path& binary) {
  const fs::path tree = binary.parent_path() / "../..",
                 shared = WARPSIM_SOURCE_DIR "/../shared/accel-sim/a100-config";
  for (const Words& configs : {Words{tree / "gpgpu-sim/configs/tested-cfgs/SM80_A100/gpgpusim.config",
                                     tree / "configs/tested-cfgs/SM80_A100/trace.config"},
                               Words{shared / "gpgpusim.config", shared / "trace.config"}}) {
    if (fs::exists(configs[0]) && fs::exists(configs[1])) return configs;
  }
  throw InputError("Accel-Sim's A100 config is not beside its binary; name its two files with --config");
}

Arguments parse(const Words& words) {
  Arguments arguments{fs::absolute(words[0])};
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (!words[i].starts_with('-')) {
      arguments.kernels.push_back(words[i]);
    } else if (words[i] == "--config" && i + 1 < words.size()) {
      arguments.configs.push_back(fs::absolute(words[++i]));
    } else if (words[i] == "--keep" && i + 1 < words.size()) {
      arguments.keep = fs::absolute(words[++i]);
    } else {
      throw InputError("cannot read '{}'; usage: {}", words[i], kUsage);
    }
  }
  if (!fs::is_regular_file(arguments.binary)) throw InputError("there is no file {}", words[0]);
  if (arguments.configs.empty()) arguments.configs = find_configs(arguments.binary);
  if (arguments.kernels.empty()) {
    arguments.kernels = {"fma_chains",  "transcendental", "sgemm_tiled", "reduction",
                         "tensor_gemm", "saxpy",          "gather",      "divergence"};
  }
  return arguments;
}

// Accel-Sim exits with 0 after many failures, so only its statistics show that it ran.
double statistic(const std::string& log, const std::string& name) {
  const std::size_t at = log.rfind(name + " = ");
  if (at == std::string::npos) {
    throw InputError("Accel-Sim printed no {}. Its last words:\n{}", name,
                     log.substr(log.size() - std::min<std::size_t>(log.size(), 600)));
  }
  return std::stod(log.substr(at + name.size() + 3, 20));
}

struct Ratios {
  double replay, with_import;
};

Ratios compare(const Arguments& arguments, const fs::path& folder, const std::string& program,
               const std::string& name) {
  const std::string traced = folder / (name + ".wst"), imported = folder / (name + "-imported.wst");
  const std::string json = folder / (name + ".json");
  const fs::path exported = folder / name;
  benchmarks::warpsim({"trace", "--gpu", "a100", "-o", traced, "--", program, name});
  benchmarks::warpsim({"convert", traced, "--to", "accel-sim", "-o", exported});

  Words command{arguments.binary, "-trace", "./kernelslist.g"};
  for (const std::string& config : arguments.configs) command.insert(command.end(), {"-config", config});
  const Cost theirs = cost_of(command, exported);
  write_file(folder / (name + ".log"), theirs.output);

  const Cost import =
      benchmarks::warpsim({"convert", exported / "kernelslist.g", "--to", "warpsim", "-o", imported}, 3);
  const Cost ours =
      benchmarks::warpsim({"run", "--gpu", "a100", "--threads", "1", "--json", json, imported}, 5);
  const double instructions = instructions_of(kernels_in(json).at(0));
  if (const double their_count = statistic(theirs.output, "gpgpu_n_tot_w_icount");
      their_count != instructions)
    throw InputError("{}: Accel-Sim ran {} warp instructions, and warpsim {}", name, their_count,
                     instructions);

  const Ratios ratios{theirs.cpu_seconds / ours.cpu_seconds,
                      theirs.cpu_seconds / (ours.cpu_seconds + import.cpu_seconds)};
  fmt::print("{:15}{:13.0f}{:13.1f}{:6.0f}{:11.3f}{:6.0f}{:8.0f}{:10.3f}{:13.0f}\n", name, instructions,
             theirs.cpu_seconds, theirs.peak_megabytes, ours.cpu_seconds, ours.peak_megabytes, ratios.replay,
             import.cpu_seconds, ratios.with_import);
  return ratios;
}

int benchmark(const Arguments& arguments) {
  const TemporaryDirectory scratch;
  const fs::path folder = arguments.keep.empty() ? scratch.path() : arguments.keep;
  fs::create_directories(folder);
  const std::string program = build_kernels(80, scratch.path());
  fmt::print("{:15}{:>13}{:>13}{:>6}{:>11}{:>6}{:>8}{:>10}{:>13}\n", "kernel", "instructions", "Accel-Sim s",
             "MB", "warpsim s", "MB", "ratio", "import s", "with import");
  Ratios logarithms{};
  double least = INFINITY;
  for (const std::string& name : arguments.kernels) {
    const Ratios ratios = compare(arguments, folder, program, name);
    logarithms.replay += std::log(ratios.replay);
    logarithms.with_import += std::log(ratios.with_import);
    least = std::min(least, ratios.replay);
  }
  const auto count = static_cast<double>(arguments.kernels.size());
  fmt::print("Geometric mean: {:.0f} times Accel-Sim's speed, and {:.0f} with import. The least is {:.0f}.\n",
             std::exp(logarithms.replay / count), std::exp(logarithms.with_import / count), least);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2 || argv[1][0] == '-') {
    fmt::print("Skipped: this benchmark needs an Accel-Sim binary.\nUsage: {}", kUsage);
    return 0;
  }
  return run_main([&] { return benchmark(parse({argv + 1, argv + argc})); });
}
