#pragma once

#include <string_view>

namespace warpsim::report {

/// A script or style of sim/report/web/, built into the program. `name` has no folder.
std::string_view web_file(std::string_view name);

}  // namespace warpsim::report
