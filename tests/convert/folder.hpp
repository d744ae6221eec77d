#pragma once

#include <filesystem>
#include <string>

#include "sim/support/files.hpp"
#include "sim/trace/listing.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/typed.hpp"

namespace warpsim::test {

struct Folder {
  TemporaryDirectory directory;

  std::filesystem::path path(const std::string& name) const { return directory.path() / name; }
  std::filesystem::path put(const std::string& name, const std::string& text) const {
    write_file(path(name), text);
    return path(name);
  }
  std::string get(const std::string& name) const { return read_file(path(name), 1 << 26); }

  /// Everything that a trace holds, as text.
  std::string listing(const std::filesystem::path& trace, const trace::LaunchFilter& wanted = {}) const {
    trace::listing::write(trace::TraceReader(trace, wanted), path("listing"));
    return get("listing");
  }
};

inline std::string replaced(std::string text, const std::string& old, const std::string& by) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += by.size())
    text.replace(at, old.size(), by);
  return text;
}

}  // namespace warpsim::test
