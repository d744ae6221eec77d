#include "sim/report/web_files.hpp"

#include <stdexcept>
#include <string>

namespace warpsim::report {

std::string_view web_file(std::string_view name) {
  static constexpr struct {
    const char *name, *text;
  } kFiles[] = {
#include "web_files.inc"
  };
  for (const auto& file : kFiles) {
    if (file.name == name) return file.text;
  }
  throw std::logic_error("sim/report/web/ has no " + std::string(name));
}

}  // namespace warpsim::report
