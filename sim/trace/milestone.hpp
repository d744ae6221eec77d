#pragma once

#include <cstdint>
#include <map>

#include "sim/trace/program.hpp"

namespace warpsim::trace {

/// A point in the GPU's work, reached once certain commands have come so far.
class Milestone {
 public:
  struct Point {
    std::uint32_t command = 0;
    Stage stage = Stage::Started;

    auto operator<=>(const Point&) const = default;
  };

  Milestone() = default;
  Milestone(std::uint32_t stream, std::uint32_t command) : latest_{{stream, {command, Stage::Ended}}} {}

  void merge(const Milestone& other);
  void forget(std::uint32_t stream) { latest_.erase(stream); }
  /// The same, but the latest command of `stream` need only reach `stage`.
  Milestone relaxed(std::uint32_t stream, Stage stage) const;
  /// At any stage.
  bool includes(std::uint32_t stream, std::uint32_t command) const;
  /// Has `command` start after this, unless the host has `awaited` as much before submitting it.
  void precede(Command& command, const Milestone& awaited) const;
  /// By stream. A stream's commands end in order, so its latest stands for them all.
  const std::map<std::uint32_t, Point>& latest() const { return latest_; }

 private:
  std::map<std::uint32_t, Point> latest_;
};

}  // namespace warpsim::trace
