#include "tools/explore/subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>

#include "sim/capture/capture.hpp"
#include "sim/support/checksum.hpp"
#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/accel_sim/import.hpp"
#include "tools/tracing/tracer.hpp"

namespace warpsim::explore {
namespace fs = std::filesystem;
namespace {

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

fs::path find_program(const std::string& name) {
  const char* folders = std::getenv("PATH");
  if (folders == nullptr || name.find('/') != std::string::npos) return name;
  for (const fs::path folder : split(folders, ":")) {
    if (is_file(folder / name)) return folder / name;
  }
  return name;
}

template <class Rename>
void rename_namesakes(std::vector<Subject>& subjects, Rename rename) {
  std::map<std::string, unsigned> uses;
  for (const Subject& subject : subjects) ++uses[subject.name];
  for (Subject& subject : subjects) {
    if (uses[subject.name] > 1) rename(subject);
  }
}

}  // namespace

bool is_cuda_source(const fs::path& file) { return file.extension() == ".cu"; }

Subject::Subject(std::vector<fs::path> given_files, std::vector<std::string> given_command,
                 std::vector<std::string> flags)
    : files(std::move(given_files)), command(std::move(given_command)), nvcc_flags(std::move(flags)) {
  if (files.empty() && command.empty()) throw InputError("give a trace, FILE.cu or -- PROGRAM; see --help");
  for (const fs::path& file : files) {
    if (!fs::exists(file)) throw InputError("{}: there is no such file", file.string());
  }
  const auto source = std::ranges::find_if(files, is_cuda_source);
  if (source == files.end() && !nvcc_flags.empty()) throw InputError("--nvcc-flags needs a .cu file");
  if (is_trace() && (files.size() > 1 || !command.empty())) {
    throw InputError("{} is not a .cu file, and a trace takes no other files or arguments",
                     files[0].string());
  }
  std::vector<std::string> words = command;
  if (!files.empty()) words.insert(words.begin(), source == files.end() ? files[0] : *source);
  if (fs::path(words[0]).has_filename()) words[0] = fs::path(words[0]).filename();
  name = fmt::format("{}", fmt::join(words, " "));
}

bool Subject::is_trace() const { return !files.empty() && std::ranges::none_of(files, is_cuda_source); }

std::vector<fs::path> Subject::inputs() const {
  if (is_trace() && capture::recognises(files[0])) return capture::files_of(files[0]);
  if (is_trace() && trace::accel_sim::recognises(files[0])) return trace::accel_sim::files_of(files[0]);
  std::vector<fs::path> all = files;
  if (files.empty()) all.push_back(find_program(command[0]));
  all.insert(all.end(), command.begin(), command.end());
  std::erase_if(all, [](const fs::path& path) { return !is_file(path); });
  return all;
}

std::uint64_t Subject::fingerprint(unsigned architecture) const {
  std::uint64_t sum =
      checksum(fmt::format("{}\n\n{}", fmt::join(command, "\n"), fmt::join(nvcc_flags, "\n")));
  for (const fs::path& file : inputs()) sum = file_checksum(file, sum);
  // nvcc's executables differ from one run to the next, but its preprocessor's output does not.
  std::vector<std::string> preprocess = nvcc_flags;
  preprocess.emplace_back("-E");
  const TemporaryDirectory folder;
  for (const fs::path& file : files) {
    if (!is_cuda_source(file) && file.extension() != ".cpp") continue;
    tracing::compile({file}, architecture, preprocess, folder.path() / "text");
    sum = file_checksum(folder.path() / "text", sum);
  }
  return sum;
}

void tell_apart(std::vector<Subject>& subjects) {
  rename_namesakes(subjects, [](Subject& subject) {
    if (!subject.files.empty()) subject.name = subject.files[0].parent_path() / subject.name;
  });
  rename_namesakes(subjects, [&](Subject& subject) {
    subject.name += fmt::format(" ({})", &subject - subjects.data() + 1);
  });
}

std::uint64_t file_checksum(const fs::path& file, std::uint64_t so_far) {
  std::ifstream input(file, std::ios::binary);
  std::string piece(1 << 20, '\0');
  while (input.read(piece.data(), static_cast<std::streamsize>(piece.size())).gcount() > 0)
    so_far = checksum({piece.data(), static_cast<std::size_t>(input.gcount())}, so_far);
  if (!input.eof()) throw InputError("{}: cannot read it", file.string());
  return so_far;
}

}  // namespace warpsim::explore
