// Runs units in windows. A message takes at least one window, so within a window each unit runs alone.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "sim/engine/inbox.hpp"

namespace warpsim::engine {

class Engine;

class Unit {
 public:
  Unit() = default;
  Unit(const Unit&) = delete;
  Unit& operator=(const Unit&) = delete;
  virtual ~Unit() = default;

  UnitId id() const { return id_; }
  /// `message.at` must be at least the look-ahead after the sender's present.
  void send(UnitId to, const Message& message);

 protected:
  /// Does all that happens before `end`. Returns when the unit next has something to do of its own accord.
  virtual Time run_until(Time end) = 0;
  Inbox& inbox() { return inbox_; }

 private:
  friend class Engine;

  Inbox inbox_;
  Engine* engine_ = nullptr;
  UnitId id_ = 0;
  unsigned worker_ = 0;
};

class Engine {
 public:
  /// With `never_sleep`, every unit runs in every window while any has work left.
  Engine(Time look_ahead, unsigned threads, bool never_sleep);

  /// Units are numbered in the order in which they are added.
  void add(Unit& unit);
  /// Runs until no unit has anything left to do. `between_windows` runs while all units are at rest.
  void run(const std::function<void()>& between_windows = {});
  /// Between windows, all before this time has happened.
  Time now() const { return end_; }

 private:
  friend class Unit;

  struct Envelope {
    Message message;
    UnitId from, to;
  };

  /// One thread, which owns every unit whose number leaves its own as the remainder.
  struct alignas(128) Worker {
    std::vector<Unit*> units;
    std::vector<Time> wakes;
    Time earliest = kNever;  // of its wakes and of what it sent to other workers
    std::array<std::vector<std::vector<Envelope>>, 2> outgoing;  // by the window's parity, then by worker
  };

  struct Address {
    Unit* unit;
    unsigned worker, position;
  };

  void deliver(UnitId from, UnitId to, const Message& message);
  void run_window(unsigned number);
  bool next_window();
  [[noreturn]] static void too_soon();

  Time look_ahead_;
  bool never_sleep_;
  std::vector<Worker> workers_;
  std::vector<Address> addresses_;
  Time end_ = 0;
  unsigned parity_ = 0;
};

inline void Engine::deliver(UnitId from, UnitId to, const Message& message) {
  const Address& address = addresses_[to];
  address.unit->inbox_.put(message, from);
  Time& wake = workers_[address.worker].wakes[address.position];
  wake = std::min(wake, message.at);
}

inline void Unit::send(UnitId to, const Message& message) {
  Engine& engine = *engine_;
  if (message.at < engine.end_) Engine::too_soon();
  const unsigned destination = engine.addresses_[to].worker;
  if (destination == worker_) {
    engine.deliver(id_, to, message);
    return;
  }
  Engine::Worker& worker = engine.workers_[worker_];
  worker.outgoing[engine.parity_][destination].push_back({message, id_, to});
  worker.earliest = std::min(worker.earliest, message.at);
}

}  // namespace warpsim::engine
