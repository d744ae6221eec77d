// Where the generated stubs lead.
#pragma once

/// Ends the program with an error that names the call.
extern "C" [[noreturn, gnu::visibility("default")]] void warpsim_refuse_call(const char* symbol);
