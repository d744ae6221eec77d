// Capturing the mock driver's program, and changing the fixture.
#pragma once

#include <cstdlib>
#include <functional>

#include "sim/capture/capture.hpp"
#include "tests/tools/command.hpp"

namespace warpsim::test {

using Numbers = std::vector<unsigned>;

inline const std::string kFixture = WARPSIM_SOURCE_DIR "/tests/fixtures/capture-v1";
inline const std::string kSecondFixture = WARPSIM_SOURCE_DIR "/tests/fixtures/capture-v2";
inline const std::string kMockFolder = WARPSIM_BINARY_DIR "/tests/capture";
inline const std::string kMockProgram = WARPSIM_BINARY_DIR "/bin/mock_program";

/// Runs `warpsim capture -o captured OPTIONS -- COMMAND`.
inline ProcessResult capture_command(const Shell& shell, const Words& command, Words options = {}) {
  setenv("LD_LIBRARY_PATH", kMockFolder.c_str(), 1);
  options.insert(options.begin(), {"capture", "-o", "captured"});
  options.emplace_back("--");
  options.insert(options.end(), command.begin(), command.end());
  return shell.warpsim(options);
}

inline ProcessResult capture_case(const Shell& shell, const std::string& name, const Words& options = {}) {
  return capture_command(shell, {kMockProgram, name}, options);
}

inline std::string plain_output(const std::string& name) {
  return run_process({kMockProgram, name}, {.capture_output = true}).output;
}

inline std::vector<unsigned> captured_numbers(const Shell& shell) {
  std::vector<unsigned> numbers;
  for (const capture::Launch& launch : capture::read_journal(shell.file("captured")).launches)
    numbers.push_back(launch.number);
  return numbers;
}

/// The fixture as `changed`, with each launch as `change` leaves it.
inline void change_fixture(const Shell& shell, const std::function<void(capture::Launch&)>& change) {
  const std::filesystem::path folder = shell.file("changed");
  std::filesystem::create_directory(folder);
  std::filesystem::copy(capture::store_path(kFixture), folder);
  capture::JournalWriter::create(folder);
  const capture::JournalWriter writer(folder);
  std::vector<capture::Launch> launches = capture::read_journal(kFixture).launches;
  for (capture::Launch& launch : launches) {
    change(launch);
    writer.add(launch);
  }
  writer.end(launches.size());
}

}  // namespace warpsim::test
