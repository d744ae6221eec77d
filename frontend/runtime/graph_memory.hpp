#pragma once

#include <memory>

#include "frontend/runtime/cuda.hpp"

namespace warpsim::runtime {

/// An allocation that a graph makes. It has one address in every launch, so it is kept for as long as a graph
/// refers to it or the program has yet to free it.
class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
 public:
  explicit GraphMemory(std::size_t size);
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  /// By all graphs together.
  struct Use {
    std::uint64_t bytes = 0, peak = 0;
  };
  static Use& use();

  void* pointer() const { return pointer_; }
  std::size_t size() const { return size_; }

  void hand_to_program() { programs_reference_ = shared_from_this(); }
  void take_from_program() { programs_reference_.reset(); }

 private:
  void* pointer_;
  std::size_t size_;
  std::shared_ptr<GraphMemory> programs_reference_;
};

/// Frees device or managed memory, whether or not a graph allocated it.
void free_device_memory(Address start);

}  // namespace warpsim::runtime
