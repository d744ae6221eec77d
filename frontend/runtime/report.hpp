// What the runtime tells the warpsim command that started the program.
#pragma once

#include <string_view>

#include "frontend/tracing/workspace.hpp"

namespace warpsim::runtime {

using tracing::Note;

tracing::Workspace workspace();
/// This process's part of the workspace, made on first use.
const tracing::ProcessFolder& process_folder();
/// False in a process that has not used the runtime, or was forked from one that has.
bool owns_process_folder();

/// Leaves a note that has no text, the first time.
void note_once(Note note);
void warn_once(std::string_view message);

/// Ends the program at once, so that it cannot ignore the error.
[[noreturn]] void stop(Note reason, std::string_view message);
/// Call it in a catch block.
[[noreturn]] void stop_for_current_exception();

}  // namespace warpsim::runtime
