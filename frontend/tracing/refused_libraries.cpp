#include "frontend/tracing/refused_libraries.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "frontend/tracing/last_words.hpp"
#include "frontend/tracing/toolkit.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/process.hpp"
#include "sim/support/text.hpp"

namespace warpsim::tracing {
namespace {
namespace fs = std::filesystem;

struct RefusedLibrary {
  std::string_view file, calls, name;  // the first two are how these begin
};

const RefusedLibrary* refused_library(std::string_view soname) {
  static constexpr RefusedLibrary kAll[] = {{"libcufftw.", "fftw", "cuFFTW"},
                                            {"libcufft", "cufft", "cuFFT"},
                                            {"libcusparse", "cusparse", "cuSPARSE"},
                                            {"libcusolver", "cusolver", "cuSOLVER"},
                                            {"libcudnn", "cudnn", "cuDNN"},
                                            {"libnpp", "npp", "NPP"},
                                            {"libnccl", "nccl", "NCCL"},
                                            {"libnvjpeg", "nvjpeg", "nvJPEG"},
                                            {"libcutensor", "cutensor", "cuTENSOR"},
                                            {"libcudss", "cudss", "cuDSS"},
                                            {"libcustatevec", "custatevec", "cuStateVec"},
                                            {"libcufile", "cuFile", "cuFile"},
                                            {"libnvcomp", "nvcomp", "nvCOMP"}};
  const auto* const found =
      std::ranges::find_if(kAll, [&](const auto& one) { return soname.starts_with(one.file); });
  return found == std::end(kAll) ? nullptr : found;
}

/// Whether a call does no more than make, describe or destroy a handle, a plan or a descriptor.
bool only_sets_up(std::string_view call) {
  const auto has = [&](std::string_view part) { return call.find(part) != std::string_view::npos; };
  if (has("Set") && (has("Stream") || has("Descriptor") || has("Mode") || has("SetMat") || has("MathType")))
    return true;
  return std::ranges::any_of(std::initializer_list<std::string_view>{"Create", "Destroy", "cufftPlan",
                                                                     "ncclCommInit", "ncclGetUniqueId"},
                             has);
}

std::string stub_of(const std::string& call, const RefusedLibrary& library) {
  if (!only_sets_up(call))
    return fmt::format("void {0}(void) {{ warpsim_refuse_library_use(\"{1}'s {0}\"); }}\n", call,
                       library.name);
  // The library's main handle must not look as if it were missing. Nothing ever reads one.
  if (call.ends_with("Create") && call.size() <= library.calls.size() + std::string_view("DnCreate").size() &&
      call != "cufftCreate")
    return fmt::format("int {}(void** handle) {{ *handle = handle; return 0; }}\n", call);
  return fmt::format("int {}(void) {{ return 0; }}\n", call);
}

std::string output_of(const std::vector<std::string>& command) {
  return run_process(command, {.capture_output = true, .capture_errors = true}).output;
}

struct Linked {
  std::map<std::string, const RefusedLibrary*> refused;  // by soname
  std::vector<std::string> others;                       // files, with the executables
};

Linked linked_by(const std::vector<std::string>& command) {
  Linked linked;
  for (const std::string& word : command) {
    const fs::path program = find_program(word);
    if (program.empty()) continue;
    linked.others.push_back(program);
    // Its lines are "NAME => PATH (ADDRESS)" and "NAME => not found".
    const std::string listing = output_of({"ldd", program});
    for (const std::string_view line : split(listing, "\n")) {
      const std::size_t arrow = line.find(" => "), address = line.rfind(" (");
      if (arrow == std::string_view::npos) continue;
      const std::string soname(trim(line.substr(0, arrow)));
      if (const RefusedLibrary* library = refused_library(soname)) {
        linked.refused[soname] = library;
      } else if (address != std::string_view::npos) {
        linked.others.emplace_back(line.substr(arrow + 4, address - arrow - 4));
      }
    }
  }
  return linked;
}

std::set<std::string> imports_of(std::vector<std::string> files) {
  files.insert(files.begin(), {"nm", "--dynamic", "--undefined-only", "--portability"});
  const std::string listing = output_of(files);
  std::set<std::string> names;
  for (const std::string_view line : split(listing, "\n")) {
    const std::string_view name = line.substr(0, line.find_first_of("@ "));
    if (std::ranges::all_of(name,
                            [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }))
      names.emplace(name);
  }
  return names;
}

}  // namespace

std::vector<fs::path> build_refusing_stubs(const std::vector<std::string>& command, const fs::path& folder) {
  const Linked linked = linked_by(command);
  if (linked.refused.empty()) return {};
  const std::set<std::string> imports = imports_of(linked.others);
  std::vector<fs::path> built;
  for (const auto& [soname, library] : linked.refused) {
    std::string source = "void warpsim_refuse_library_use(const char*);\n";
    for (const std::string& call : imports) {
      if (call.starts_with(library->calls)) source += stub_of(call, *library);
    }
    write_file(folder / "stubs.c", source);
    // NVIDIA's libraries name the version of their symbols after themselves.
    const std::string file = fmt::format("stubs{}.so", built.size());
    const ProcessResult compiler = run_process(
        {"gcc", "-shared", "-fPIC", "-Wl,--default-symver,-soname," + soname, "stubs.c", "-o", file},
        {.directory = folder, .capture_errors = true});
    if (!compiler.succeeded())
      throw InputError("cannot build stubs for {}: gcc {}{}", soname, compiler.ending(),
                       last_words(compiler.errors));
    built.push_back(folder / file);
  }
  return built;
}

}  // namespace warpsim::tracing
