// Running a lesson's variants, and finding what hardware did with them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/views/run.hpp"
#include "tools/lessons/lesson.hpp"

namespace warpsim::lessons {

struct VariantOutcome {
  const Variant* variant = nullptr;
  config::Config config;
  std::unique_ptr<trace::TraceReader> trace;
  metrics::RunResult result;
  // Cycles and instructions are summed over its launches. The rest is the longest one's.
  metrics::Metrics simulated, measured;
  std::string card;            // that measured it
  std::string why_unmeasured;  // a sentence

  const metrics::KernelResult& longest() const;
  views::Run run() const;
};

struct PartOutcome {
  const Part* part = nullptr;
  std::vector<VariantOutcome> variants;

  bool has_measurements() const;
  /// With this run's figures in place of `{id.figure}` and of ratios, `{id.figure/id.figure}`.
  std::string explanation() const;
  /// Sentences on what was measured, and on what was not.
  std::string hardware_note() const;
};

struct RunOptions {
  std::vector<std::string> settings;
  bool for_page = false;  // records every variant, and more of it than a terminal shows
};

/// The outcomes point into `lesson`.
std::vector<PartOutcome> run_lesson(const Lesson& lesson, const RunOptions& options);

}  // namespace warpsim::lessons
