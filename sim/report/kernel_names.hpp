// Demangled names of kernels, shortened for tables.
#pragma once

#include <string>
#include <string_view>

namespace warpsim::report {

/// A kernel's name for a column of 70 characters. A longer one loses its parameters and namespaces first,
/// since those are what a framework's kernels have in common.
std::string brief_name(std::string_view kernel);

/// Without the return type, the parameters and the function's own namespaces, and cut to `width`.
std::string function_name(std::string_view kernel, std::size_t width);

}  // namespace warpsim::report
