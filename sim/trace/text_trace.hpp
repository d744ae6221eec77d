// The form of trace that a person types. docs/text-traces.md describes it.
#pragma once

#include <filesystem>

namespace warpsim::trace {

/// Writes the text trace `text` as the trace file `trace`. Throws InputError, naming the line.
void import_text(const std::filesystem::path& text, const std::filesystem::path& trace);

}  // namespace warpsim::trace
