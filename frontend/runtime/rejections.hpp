// Launches that could not run. The program gets CUDA's error code, since it may be probing on purpose;
// warpsim gets the reason, and learns whether the program ever asked for the code.
#pragma once

#include <string>

namespace warpsim::runtime {

void report_rejected_launch(const std::string& reason);
/// The calling thread has read its last error.
void acknowledge_rejected_launch();

}  // namespace warpsim::runtime
