// The page that `--html` writes. Its scripts are in web/views/.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "sim/report/page.hpp"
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
std::vector<report::WebFile> view_files();

}  // namespace warpsim::views
