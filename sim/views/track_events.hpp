#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

namespace warpsim::views {

/// Writes Perfetto's protobuf format.
class TrackEvents {
 public:
  using Track = std::uint64_t;
  using Details = std::initializer_list<std::pair<std::string_view, std::string_view>>;
  static constexpr Track kNoTrack = 0;

  /// Makes the track on its first use. Siblings are shown by `rank`.
  Track track(Track parent, const std::string& name, unsigned rank, bool is_counter = false);

  /// The slices of one track must nest.
  void begin(Track track, std::uint64_t time, std::string_view name, Details details = {});
  void end(Track track, std::uint64_t time);
  void count(Track track, std::uint64_t time, double value);

  const std::string& bytes() const { return bytes_; }

 private:
  template <class Fill>
  void event(Track track, std::uint64_t time, unsigned type, Fill fill);

  std::string bytes_;
  std::map<std::pair<Track, std::string>, Track> tracks_;
};

}  // namespace warpsim::views
