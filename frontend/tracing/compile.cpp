#include <algorithm>

#include "frontend/tracing/toolkit.hpp"
#include "frontend/tracing/tracer.hpp"
#include "sim/isa/architectures.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"

namespace warpsim::tracing {
namespace {
namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxSourceBytes = 1 << 28;

/// nvcc puts paths into shell commands, inside double quotes, and splits its own options at commas.
bool is_safe_for_nvcc(const fs::path& path) {
  return std::ranges::none_of(path.native(), [](unsigned char letter) {
    return letter < ' ' || std::string_view("\"'`$\\,;").find(static_cast<char>(letter)) != std::string::npos;
  });
}

/// PTX has no way to escape a character in a file's name.
std::string name_for_ptx(const fs::path& path) {
  std::string name = printable(path.native());
  std::ranges::replace_if(name, [](char letter) { return letter == '"' || letter == '\\'; }, '_');
  return name;
}

/// Hands files to nvcc under names that are safe for it.
class Inputs {
 public:
  Inputs() {
    if (is_safe_for_nvcc(fs::canonical(scratch_.path()))) return;
    throw InputError("nvcc cannot use the temporary folder {}; set TMPDIR to one with a plainer name",
                     scratch_.path().parent_path().string());
  }

  fs::path fresh_name(std::string_view extension = "") {
    return scratch_.path() / fmt::format("input{}{}", count_++, extension);
  }

  std::string folder_option(std::string_view option, fs::path folder) {
    if (!is_safe_for_nvcc(folder)) {
      const fs::path link = fresh_name();
      fs::create_directory_symlink(folder, link);
      folder = link;
    }
    return std::string(option) + folder.string();
  }

  std::vector<std::string> source_arguments(const fs::path& source) {
    const std::string text = read_file(source, kMaxSourceBytes);
    const fs::path path = fs::absolute(source);
    if (is_safe_for_nvcc(path) && is_safe_for_nvcc(fs::canonical(path))) return {path};

    // A copy, because nvcc resolves links. The directive keeps the real name in messages and source lines.
    const std::string extension = path.extension();
    const fs::path copy = fresh_name(is_safe_for_nvcc(extension) ? extension : ".cu");
    const std::size_t byte_order_mark = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
    write_file(copy, fmt::format("#line 1 \"{}\"\n{}", name_for_ptx(path), text.substr(byte_order_mark)));
    return {copy, folder_option("-I", path.parent_path())};
  }

 private:
  TemporaryDirectory scratch_;
  unsigned count_ = 0;
};

bool sets_option(const std::vector<std::string>& flags, std::initializer_list<std::string_view> spellings) {
  return std::ranges::any_of(flags, [&](const std::string& flag) {
    return std::ranges::any_of(spellings, [&](std::string_view option) { return flag.starts_with(option); });
  });
}

/// Whether nvcc's errors say that the source uses the device runtime.
bool needs_relocatable_code(std::string_view errors) {
  return errors.find("requires separate compilation mode") != errors.npos ||
         errors.find("__cudaCDP2") != errors.npos;
}

/// Our own options, less those that the user's replace: nvcc complains of an option that is given twice.
std::vector<std::string> default_flags(Inputs& inputs, unsigned architecture,
                                       const std::vector<std::string>& flags) {
  // This folder comes first, since its cuda_runtime.h must be found before the toolkit's.
  std::vector<std::string> defaults{inputs.folder_option("-I", installation::library("nvcc_include"))};
  if (!sets_option(flags, {"-cudart", "--cudart"})) defaults.emplace_back("-cudart=shared");
  if (!sets_option(flags, {"-O", "--optimize"})) defaults.emplace_back("-O2");
  if (!sets_option(flags, {"-G", "--device-debug"})) defaults.emplace_back("-lineinfo");
  if (!sets_option(flags, {"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
    // Only sm_90a has wgmma and setmaxnreg, and other code compiles to the same instructions for it.
    defaults.push_back(fmt::format("-gencode=arch=compute_{0}{1},code=sm_{0}{1}", architecture,
                                   isa::architecture(architecture).has_specific_target ? "a" : ""));
  }
  return defaults;
}

}  // namespace

void compile(const std::vector<fs::path>& sources, unsigned architecture,
             const std::vector<std::string>& nvcc_flags, const fs::path& program) {
  if (sources.empty()) throw InputError("there is no source file to compile");
  Inputs inputs;
  std::vector<std::string> command;
  const auto add = [&](const std::vector<std::string>& words) {
    command.insert(command.end(), words.begin(), words.end());
  };
  for (const fs::path& source : sources) add(inputs.source_arguments(source));
  add(default_flags(inputs, architecture, nvcc_flags));
  add({"-Xlinker=--as-needed"});
  add(nvcc_flags);
  for (const fs::path& folder : cutlass_includes()) add({inputs.folder_option("-I", folder)});
  // Not every toolkit has the driver's stub, cuBLAS or cuRAND. Our stand-ins serve to link with, and their
  // headers come after any of NVIDIA's.
  if (fs::exists(installation::library("libcuda.so"))) {
    add({inputs.folder_option("-L", installation::library()), "-lcuda", "-lcublas", "-lcublasLt", "-lcurand",
         "-Xlinker=--allow-shlib-undefined"});
    // nvcc does not quote what it passes on to the host's compiler.
    add({inputs.folder_option("-Xcompiler=-idirafter,\"", installation::library("include")) + '"'});
  }
  const fs::path built = inputs.fresh_name(), compiler = find_tool("nvcc");
  // nvcc looks in lib64, which NVIDIA's packages on PyPI do not have.
  add({inputs.folder_option("-L", compiler.parent_path() / "../lib"), "-o", built});
  command.insert(command.begin(), compiler);

  ProcessResult nvcc = run_process(command, {.capture_errors = true});
  // Not from the start, since it changes the code of every kernel that calls a function.
  if (!nvcc.succeeded() && needs_relocatable_code(nvcc.errors) &&
      !sets_option(nvcc_flags, {"-rdc", "--relocatable-device-code"})) {
    add({"-rdc=true"});
    nvcc = run_process(command, {.capture_errors = true});
  }
  fmt::print(stderr, "{}", nvcc.errors);
  if (!nvcc.succeeded())
    throw InputError("cannot compile {}: nvcc {}", sources.front().string(), nvcc.ending());
  std::error_code error;
  fs::copy_file(built, program, fs::copy_options::overwrite_existing, error);
  if (error) throw InputError("{}: cannot write it: {}", program.string(), error.message());
}

}  // namespace warpsim::tracing
