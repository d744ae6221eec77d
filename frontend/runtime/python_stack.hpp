// Where a thread is in its Python code, which frontend/python/sitecustomize.py lets the runtime ask.
#pragma once

#include <string>

namespace warpsim::runtime {

bool is_python();

/// The calling thread's, as Python's faulthandler prints it. Empty unless the program is Python.
std::string python_stack();

/// The innermost line of the user's own Python that the calling thread is in, as "model.py:12", or nothing.
std::string python_line();

}  // namespace warpsim::runtime
