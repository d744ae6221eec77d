// How the stand-in runtime asks warpsim for simulated times. The timing model stays in warpsim's process,
// which has the user's own policies.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frontend/tracing/workspace.hpp"
#include "sim/trace/clock_reading.hpp"

namespace warpsim::tracing {

struct TimeQuestion {
  struct Command {
    std::string encoded;  // by trace::encode
    std::uint64_t launch_chunk = 0;
    bool reads_clock = false;
    /// How long the program's own code had run when it began the waits before this command, and submitted it.
    double waited_at = 0, submitted_at = 0;
  };

  // What the trace has gained since the last question.
  std::vector<std::string> kernels;
  std::vector<Command> commands;

  std::vector<std::uint32_t> awaited;      // by the host, since its last command
  double waited_at = 0;                    // for those
  std::vector<std::uint32_t> ends_of;      // commands that it has waited for
  std::vector<std::uint32_t> readings_of;  // launches, likewise
  /// In place of all that: the clock readings of the one launch in ProcessFolder::trial_file, run on its own.
  bool is_trial = false;
};

struct TimeAnswer {
  std::string error;        // if the model cannot answer
  double host_seconds = 0;  // that the program's clocks add to the time of its own code
  std::vector<double> end_seconds;
  std::vector<trace::ClockReadings> readings;
};

/// A named pipe that carries numbers. Either side may open it first.
class Doorbell {
 public:
  explicit Doorbell(const std::filesystem::path& path);
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;
  ~Doorbell();

  void ring(std::uint32_t number) const;
  std::uint32_t await() const;

 private:
  int descriptor_;
};

/// Waits for the answer. Throws InputError with the model's error.
TimeAnswer ask(const Workspace& workspace, const ProcessFolder& process, const TimeQuestion& question);
/// For the rest of the trace, at the program's end. It gets no answer.
void leave_question(const ProcessFolder& process, const TimeQuestion& question);

std::optional<TimeQuestion> take_question(const ProcessFolder& process);
void leave_answer(const ProcessFolder& process, const TimeAnswer& answer);

}  // namespace warpsim::tracing
