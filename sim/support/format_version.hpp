#pragma once

#include <string>
#include <string_view>

#include "sim/support/error.hpp"

namespace warpsim {

/// Throws InputError, naming both, unless a stored `kind` of file has the version that is `known`.
inline void require_format_version(std::string_view kind, std::string_view found, unsigned known,
                                   const std::string& place = "") {
  // Some tools for JSON write every number with a point.
  if (found == std::to_string(known) || found == std::to_string(known) + ".0") return;
  throw InputError("{}the {} has format version {:.20}, and this warpsim reads version {}",
                   place.empty() ? "" : place + ": ", kind, found, known);
}

}  // namespace warpsim
