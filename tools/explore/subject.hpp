#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpsim::explore {

/// What a question is asked about: a trace, CUDA sources with their arguments, or a program.
struct Subject {
  /// Throws InputError for a file that does not exist, or for parts that do not go together.
  Subject(std::vector<std::filesystem::path> files, std::vector<std::string> command,
          std::vector<std::string> nvcc_flags);

  bool is_trace() const;
  /// The files that it is read from, with any that its arguments name.
  std::vector<std::filesystem::path> inputs() const;
  /// Changes if any of those does, or a header, a flag or an argument.
  std::uint64_t fingerprint(unsigned architecture) const;

  std::string name;
  std::vector<std::filesystem::path> files;  // none if `command` starts with the program
  std::vector<std::string> command, nvcc_flags;
};

bool is_cuda_source(const std::filesystem::path& file);

/// Gives subjects that share a name their whole paths, or else numbers.
void tell_apart(std::vector<Subject>& subjects);

std::uint64_t file_checksum(const std::filesystem::path& file, std::uint64_t so_far = 0);

}  // namespace warpsim::explore
