// Where the generated stubs lead. Each ends the program with an error that names the call.
#pragma once

extern "C" {
[[noreturn, gnu::visibility("default")]] void warpsim_refuse_runtime_call(const char* name);
/// `caller` is an address in the code that made the call.
[[noreturn, gnu::visibility("default")]] void warpsim_refuse_driver_call(const char* name,
                                                                         const void* caller);
}
