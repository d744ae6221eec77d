// Work runs as it is submitted, unless it has to wait for memory that the host or another stream writes
// later. It is then suspended on a thread of its own, and what must follow it is held back. Only one thread
// at a time ever runs any of it, under the lock of the call that lets it go on.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>

#include "frontend/runtime/timeline.hpp"
#include "sim/emulator/stall.hpp"

namespace warpsim::runtime {

/// What a piece of work uses. Pieces that conflict keep their order.
struct Uses {
  const void* stream = nullptr;
  bool is_legacy = false, is_blocking = false;  // of that stream
  const void* object = nullptr;                 // an event or an executable graph
  bool only_reads = false;                      // that object

  /// One that names nothing conflicts with all.
  bool conflicts_with(const Uses& other) const;
};

class HeldWork {
 public:
  explicit HeldWork(Timeline& timeline);
  ~HeldWork();

  bool holds_back(const Uses& uses) const;
  /// Runs `work` at once, unless that is held back. Only work that `may_stall` can be suspended.
  void submit(const Uses& uses, bool may_stall, std::function<void()> work);
  /// Deletes an event or an executable graph once no held work needs it.
  template <class Object>
  void destroy(Object& object) {
    submit({.object = &object}, false, [&object] { delete &object; });
  }
  /// From within work that may stall. False if nothing else will ever run before it.
  static bool suspend(emulator::Stall stall);

  /// Lets all work go on that can, and says whether any has.
  bool release();
  /// The host waits until nothing is held that conflicts with `uses`. Its other threads may make calls
  /// meanwhile.
  void wait_for(const Uses& uses);
  /// As the program ends, nobody is left to write what work waits for.
  void finish();

 private:
  class Task;
  struct Entry;
  using Entries = std::list<Entry>;

  bool is_first(Entries::const_iterator entry) const;
  bool run(Entries::iterator entry, bool is_alone);
  void give_up(emulator::Stall stall);
  void watch();

  Timeline& timeline_;
  Entries entries_;
  std::uint64_t moves_ = 0;
  bool is_watching_ = false;
};

}  // namespace warpsim::runtime
