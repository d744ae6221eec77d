// Containers that stop allocating once they have reached their working size.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace warpsim::engine {

/// Objects known by number. A released one keeps its contents, and so its buffers.
template <class T>
class Pool {
 public:
  std::uint32_t acquire() {
    if (free_.empty()) {
      items_.emplace_back();
      return static_cast<std::uint32_t>(items_.size() - 1);
    }
    const std::uint32_t number = free_.back();
    free_.pop_back();
    return number;
  }

  std::uint32_t add(const T& item) {
    const std::uint32_t number = acquire();
    items_[number] = item;
    return number;
  }

  /// Up to `count` of the numbers that `acquire` will give next.
  std::span<const std::uint32_t> next_free(std::size_t count) const {
    return std::span(free_).last(std::min(count, free_.size()));
  }
  void release(std::uint32_t number) { free_.push_back(number); }
  T& operator[](std::uint32_t number) { return items_[number]; }
  const T& operator[](std::uint32_t number) const { return items_[number]; }

 private:
  std::vector<T> items_;
  std::vector<std::uint32_t> free_;
};

template <class T>
class Fifo {
 public:
  bool empty() const { return size_ == 0; }
  std::uint32_t size() const { return size_; }
  T& front() { return ring_[head_]; }
  const T& front() const { return ring_[head_]; }
  T& operator[](std::uint32_t position) { return ring_[(head_ + position) & mask_]; }

  void push(const T& item) {
    if (ring_.empty() || size_ > mask_) grow();
    (*this)[size_++] = item;
  }

  T pop() {
    const std::uint32_t taken = head_;
    head_ = (head_ + 1) & mask_;
    --size_;
    return ring_[taken];
  }

 private:
  void grow() {
    std::vector<T> larger(ring_.empty() ? 4 : ring_.size() * 2);
    for (std::uint32_t position = 0; position < size_; ++position) larger[position] = (*this)[position];
    ring_.swap(larger);
    head_ = 0;
    mask_ = static_cast<std::uint32_t>(ring_.size() - 1);
  }

  std::vector<T> ring_;
  std::uint32_t head_ = 0, size_ = 0, mask_ = 0;
};

}  // namespace warpsim::engine
