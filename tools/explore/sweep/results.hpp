#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/explore/sweep/plan.hpp"
#include "tools/explore/sweep/store.hpp"

namespace warpsim::explore {

/// What a store holds for a plan's points. Only totals stay in memory; the tables are written point by point.
class Results {
 public:
  Results(const Plan& plan, const Store& store);

  /// Whether no point has a result.
  bool is_empty() const { return metric_names_.empty(); }
  std::string text() const;
  /// A row for each launch of each point, and one for each point without a result.
  void write_csv(const std::filesystem::path& path) const;
  void write_json(const std::filesystem::path& path) const;
  std::string page() const;

  /// If points failed or did not run, throws an error of the first one's kind.
  void throw_if_incomplete() const;

 private:
  using Values = std::vector<double>;  // of key_metrics(); NaN if absent

  struct Outcome {
    Values all;  // empty without a result
    std::map<std::string, Values> by_kernel;
    std::optional<Failure> failure;

    const char* status() const { return !all.empty() ? "ok" : failure ? "failed" : "pending"; }
    std::string error() const { return failure ? failure->message : ""; }
  };

  void gather(const Point& point);
  /// The point of the same subject that speed-ups are relative to.
  std::optional<std::size_t> baseline(std::size_t subject) const;

  const Plan& plan_;
  const Store& store_;
  std::vector<Outcome> outcomes_;  // by point
  std::set<std::string> metric_names_, notes_;
};

}  // namespace warpsim::explore
