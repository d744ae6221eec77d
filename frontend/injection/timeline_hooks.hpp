// The hooks for copies, fills, events and waits, which give a capture its timeline.
#pragma once

#include "frontend/injection/hooks.hpp"

namespace warpsim::injection {

/// As find_hook.
std::optional<Hook> find_timeline_hook(std::string_view call);

}  // namespace warpsim::injection
