// The argument of a CALL to the device runtime.
#pragma once

#include <cstdint>

namespace warpsim::trace {

struct DeviceCall {
  /// Calls that take about as long as each other.
  enum Kind : std::uint8_t { None, Query, Stream, Event, Malloc, Free, Buffer, Launch, Transfer };

  static constexpr std::uint32_t kMaxRequests = 1 << 22;

  Kind kind = None;
  /// The launches, copies and fills that it asks for, numbered from 0 within the calling grid.
  std::uint32_t requests = 0, first_request = 0;

  std::uint32_t pack() const { return kind | requests << 4 | first_request << 10; }
  static DeviceCall unpack(std::uint32_t argument) {
    return {static_cast<Kind>(argument & 15), argument >> 4 & 63, argument >> 10};
  }
};

}  // namespace warpsim::trace
