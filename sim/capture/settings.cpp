#include "sim/capture/settings.hpp"

#include <cstdlib>
#include <type_traits>

#include "sim/support/error.hpp"

namespace warpsim::capture {
namespace {

template <class AnySettings, class Visit>
void for_each_variable(AnySettings& settings, Visit visit) {
  visit("WARPSIM_CAPTURE_FOLDER", settings.folder);
  visit("WARPSIM_CAPTURE_CUPTI", settings.cupti);
  visit("WARPSIM_CAPTURE_NVDISASM", settings.nvdisasm);
  visit("WARPSIM_CAPTURE_REUSE", settings.reuse);
  visit("WARPSIM_CAPTURE_KERNEL", settings.kernel);
  visit("WARPSIM_CAPTURE_FROM_START", settings.from_start);
  visit("WARPSIM_CAPTURE_SKIP", settings.skip);
  visit("WARPSIM_CAPTURE_COUNT", settings.count);
  visit("WARPSIM_CAPTURE_MAX_BYTES", settings.max_bytes);
  visit("WARPSIM_CAPTURE_ALL_MEMORY", settings.all_memory);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> Settings::to_environment() const {
  std::vector<std::pair<std::string, std::string>> variables;
  for_each_variable(*this, [&]<class T>(const char* name, const T& value) {
    if constexpr (std::is_integral_v<T>) {
      variables.emplace_back(name, std::to_string(value));
    } else {
      variables.emplace_back(name, value);
    }
  });
  return variables;
}

Settings Settings::from_environment() {
  Settings settings;
  for_each_variable(settings, []<class T>(const char* name, T& value) {
    const char* text = std::getenv(name);
    if (text == nullptr) throw InputError("{} is not set; `warpsim capture` sets it", name);
    if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(std::stoull(text));
    } else {
      value = text;
    }
  });
  return settings;
}

}  // namespace warpsim::capture
