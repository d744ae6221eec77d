// The file `launches` of a capture: what happened, a line at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/capture/descriptor.hpp"
#include "sim/capture/store.hpp"
#include "sim/trace/program.hpp"
#include "sim/trace/relocation.hpp"

namespace warpsim::capture {

inline constexpr unsigned kFormatVersion = 2;

/// An allocation or a part of one, with the lists of its pages on either side of a launch.
struct Region {
  std::uint64_t address = 0, bytes = 0;
  ChunkId before = 0, after = 0;
};

/// Where the driver put a __device__ or __constant__ variable of the kernel's module.
struct Variable {
  std::string symbol;
  std::uint64_t address = 0, bytes = 0;
};

struct Launch {
  unsigned number = 0;  // among all of the program's launches, from 1
  std::string symbol;
  trace::Target card;
  trace::Launch shape;
  unsigned resident_blocks = 0;  // that the card held at once
  ChunkId cubin = 0, parameters = 0;
  std::vector<Variable> variables;
  std::vector<Region> memory;  // by address
  /// If not 0, it takes the steps of that launch with these moves, and has no parameters or memory stored.
  unsigned repeats = 0;
  std::vector<trace::Move> moves;
  trace::Command command;  // its place on the timeline, where launches and transfers count together
};

/// A copy or a fill.
struct Transfer {
  std::size_t launches_before = 0;
  trace::Command command;
};

/// A kernel that was chosen but could not be captured.
struct Miss {
  unsigned number = 0;  // of its first such launch; 0 for a call that the timeline lacks
  std::string symbol, reason;
};

struct Journal {
  unsigned processes = 0;  // that loaded the capture library
  std::vector<Launch> launches;
  std::vector<Transfer> transfers;
  std::vector<Miss> misses;
  std::string stopped_because;  // empty unless capturing stopped while the program went on
  bool has_ended = false;       // false if the program failed or was killed
};

/// Several threads and processes may add to one journal.
class JournalWriter {
 public:
  /// Makes a journal with only its heading.
  static void create(const std::filesystem::path& folder);
  explicit JournalWriter(const std::filesystem::path& folder);

  void add_process() const;
  // These two throw StoreFull if the journal, or the capture of `store`, has no room.
  void add(const Launch& launch, StoreWriter* store = nullptr) const;
  void add(const trace::Command& transfer, StoreWriter* store = nullptr) const;
  void add(const Miss& miss) const;
  void stop(const std::string& reason) const;
  void end(std::size_t launches) const;

 private:
  void add_if_room(const std::string& line, StoreWriter* store) const;

  Descriptor file_;
};

std::filesystem::path journal_path(const std::filesystem::path& folder);

/// Throws InputError, naming the line. An unfinished last line is left out.
Journal read_journal(const std::filesystem::path& folder);

}  // namespace warpsim::capture
