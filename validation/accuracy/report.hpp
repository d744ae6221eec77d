#pragma once

#include <string>
#include <string_view>

#include "validation/accuracy/comparison.hpp"

namespace warpsim::validation {

/// Errors by kernel, counter and family, the worst first, and the verdict.
std::string to_text(const Validation& validation);

/// The same, with each metric's measured and simulated value side by side.
std::string to_json(const Validation& validation);

/// A page with the correlation plot, and the same tables.
std::string to_html(const Validation& validation);

/// A demangled name without its return type, namespaces and parameters, cut to fit a column.
std::string short_name(std::string_view kernel);

}  // namespace warpsim::validation
