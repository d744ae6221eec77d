#include "frontend/runtime/unsupported.hpp"

#include <fmt/core.h>

#include <string_view>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/report.hpp"

using namespace warpsim::runtime;

void warpsim_refuse_call(const char* symbol) {
  const std::string_view name(symbol);
  shut_out_other_threads();
  // Without the suffixes that the headers add.
  stop(Note::Refusal,
       fmt::format("the program calls {}, which is not supported", name.substr(0, name.find('_', 2))));
}
