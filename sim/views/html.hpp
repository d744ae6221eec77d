// The page that `--html` writes. Its scripts are in sim/report/web/views/.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "sim/views/run.hpp"

namespace warpsim::views {

inline constexpr unsigned kPageFormatVersion = 1;

/// A run as the page's scripts read it. The recorded launches that take the most time come with all their
/// views, while there is room.
nlohmann::ordered_json run_data(const Run& run);

/// The page of one run, or of two side by side. `baseline` is from `read_baseline`, or empty.
std::string html(const Run& run, const std::string& baseline = {});

/// The run that an earlier page was made for. Throws InputError.
std::string read_baseline(const std::filesystem::path& page);

/// The scripts and styles of all views, for another kind of page to add its own to.
std::vector<std::string_view> view_files();

}  // namespace warpsim::views
