// What the stand-ins for NVIDIA's libraries need of the runtime, beyond CUDA's own calls.
#pragma once

extern "C" {
/// The kernel `name` that a source of frontend/libraries/kernels defines after `definitions`, as a function
/// to launch. Compiling it takes none of the program's time, and reports mark it as a substitute.
[[gnu::visibility("default")]] const void* warpsim_substitute_kernel(const char* file, const char* name,
                                                                     const char* definitions);
/// Runs host code that stands for none of the library's, so that the program's clocks leave it out.
[[gnu::visibility("default")]] void warpsim_run_untimed(void (*function)(void*), void* argument);
/// Ends the program with an error. `what` completes "the program uses".
[[noreturn, gnu::visibility("default")]] void warpsim_refuse_library_use(const char* what);
}
