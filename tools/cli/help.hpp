// How --help looks.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>

namespace warpsim::cli {

/// For the app, before its subcommands are added, which then inherit it.
std::shared_ptr<CLI::FormatterBase> help_formatter();

}  // namespace warpsim::cli
