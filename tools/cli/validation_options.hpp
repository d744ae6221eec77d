#pragma once

#include <string>
#include <vector>

#include "sim/support/cores.hpp"
#include "tools/cli/commands.hpp"

namespace warpsim::cli {

/// What `measure` and `validate` share.
struct ValidationOptions {
  std::vector<std::string> programs;
  std::string measured, work, captures = "captures";
  unsigned jobs = usable_cores();

  void add_to(CLI::App& command) {
    command
        .add_option("programs", programs,
                    "Names from validation/, families, 'applications' (the default), 'frameworks', "
                    "'microbench', or .cu "
                    "and .py files")
        ->type_name("PROGRAM");
    command.add_option("--measured", measured, "Where measurements are kept, in a folder for each GPU")
        ->type_name("DIR");
    command.add_option("--captures", captures, "Where the captures of scripts are kept, likewise")
        ->type_name("DIR")
        ->capture_default_str();
    command
        .add_option("--work", work, "Keep executables and traces here, to use again while they are current")
        ->type_name("DIR");
    command.add_option("-j,--jobs", jobs, "Programs to work on at once; one for each core by default")
        ->check(CLI::Range(1, 1024));
  }
};

}  // namespace warpsim::cli
