#pragma once

#include <set>
#include <string>
#include <vector>

#include "sim/config/config.hpp"
#include "tools/explore/sweep/sweep.hpp"

namespace warpsim::explore {

struct Point {
  std::size_t subject = 0, gpu = 0;
  std::vector<std::size_t> values;  // by axis
  /// A checksum of all that its result depends on, warpsim's own code included, so a stored one is never
  /// stale.
  std::string key;
  std::string refusal;  // why its values cannot work together
};

/// A sweep's points. The subject changes slowest, and the last axis fastest.
class Plan {
 public:
  /// Throws InputError for a value that is wrong by itself, or too many points.
  explicit Plan(Sweep sweep);

  const Sweep& sweep() const { return sweep_; }
  const std::vector<Point>& points() const { return points_; }
  const config::Config& gpu(std::size_t number) const { return gpus_[number]; }
  std::uint64_t fingerprint(std::size_t subject) const { return fingerprints_[subject]; }
  /// On values that act as others.
  const std::set<std::string>& notes() const { return notes_; }

  /// With the point's values, whether or not they work together.
  config::Config config_of(const Point& point) const;
  /// "saxpy.wst on h100 with sm.count=66".
  std::string describe(const Point& point) const;
  /// The value of an axis that leaves the first GPU as it is, or else its first.
  std::size_t usual_value(std::size_t axis) const;

 private:
  void load_gpus();
  void check_axes() const;
  void add_points(std::size_t subject, std::size_t gpu);

  Sweep sweep_;
  std::vector<config::Config> gpus_;
  std::vector<std::uint64_t> fingerprints_;
  std::vector<Point> points_;
  std::set<std::string> notes_;
};

}  // namespace warpsim::explore
