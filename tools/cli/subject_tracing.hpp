// Tracing a subject once, with its program's output passing through. Each function gives a capture's checks.
#pragma once

#include <filesystem>

#include "sim/config/config.hpp"
#include "tools/capturing/trace_capture.hpp"
#include "tools/explore/subject.hpp"

namespace warpsim::cli {

/// Traces a program whole, or the wanted launches of a capture.
capturing::TracedCapture trace_subject(const explore::Subject& subject, const config::Config& gpu,
                                       const std::filesystem::path& trace,
                                       const capturing::TraceOptions& options);

struct WholeTrace {
  std::filesystem::path path;
  capturing::TracedCapture checks;
};

/// The trace that was given, or else one that is made in `folder`.
WholeTrace whole_trace(const explore::Subject& subject, const config::Config& gpu,
                       const std::filesystem::path& folder, const capturing::TraceOptions& options);

/// Whether launches can come one by one, from a program, a capture or Accel-Sim's files.
bool has_lone_launches(const explore::Subject& subject);
/// Traces or imports those, into `folder`.
capturing::TracedCapture make_launches(const explore::Subject& subject, const config::Config& gpu,
                                       const std::filesystem::path& folder, const trace::LaunchSink& sink,
                                       const capturing::TraceOptions& options);

}  // namespace warpsim::cli
