#include "tools/cli/help.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "sim/support/installation.hpp"
#include "sim/support/text.hpp"

namespace warpsim::cli {
namespace {

constexpr std::size_t kHelpColumns = 100;

/// CLI11 writes a type and its check as one string, such as "UINT:INT in [1 - 256]" or "TEXT:{all,none}".
struct ValueType {
  std::string name, range;

  explicit ValueType(const CLI::Option& option) {
    const std::string whole = option.get_type_name();
    const std::size_t colon = std::min(whole.find(':'), whole.size());
    const std::string_view check = std::string_view(whole).substr(colon);
    name = whole.substr(0, colon);
    if (name == "UINT" || name == "INT") name = "N";
    if (const std::size_t open = check.find('['); open != std::string_view::npos)
      range = fmt::to_string(fmt::join(split(check.substr(open), "[ -]"), " to "));
    else if (name == "TEXT")
      name = fmt::to_string(fmt::join(split(check, ":{,}"), "|"));
  }
};

std::string names_of(const std::set<CLI::Option*>& options) {
  std::set<std::string> names;
  for (const CLI::Option* option : options) names.insert(option->get_name());
  return fmt::to_string(fmt::join(names, " or "));
}

std::string broken_into_lines(std::string text, std::size_t columns) {
  for (std::size_t start = 0; text.size() - start > columns;) {
    const std::size_t space = text.rfind(' ', start + columns);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

class Formatter : public CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_type_size() == 0) return "";
    return ' ' + ValueType(*option).name;
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    std::vector<std::string> notes;
    if (option->get_required()) notes.emplace_back("required");
    if (const ValueType type(*option); !type.range.empty()) notes.push_back(type.range);
    if (option->get_type_size() != 0 && !option->get_default_str().empty())
      notes.push_back(option->get_default_str() + " by default");
    if (!option->get_needs().empty()) notes.push_back("needs " + names_of(option->get_needs()));
    if (!option->get_excludes().empty()) notes.push_back("not with " + names_of(option->get_excludes()));
    std::string text = option->get_description();
    if (!notes.empty()) text += fmt::format(" ({})", fmt::join(notes, "; "));
    return broken_into_lines(text, kHelpColumns - get_column_width());
  }

  std::string make_subcommand(const CLI::App* command) const override {
    return fmt::format("  {:<12}{}\n", command->get_name(), command->get_description());
  }

  /// CLI11 never sees the words after `--`, so only the texts show that a subcommand takes them.
  std::string make_usage(const CLI::App* app, std::string name) const override {
    std::string usage = CLI::Formatter::make_usage(app, std::move(name));
    const std::string positionals = make_positionals(app);
    const bool takes_program =
        app->get_footer().find(" -- ") != std::string::npos || positionals.find(" --,") != std::string::npos;
    if (!takes_program) return usage;
    return fmt::format("{} {}\n", trim(usage),
                       positionals.empty() ? "-- PROGRAM [ARGS...]" : "[-- [PROGRAM] ARGS...]");
  }

  std::string make_footer(const CLI::App* app) const override {
    std::string footer = app->get_footer() + '\n';
    if (footer.find(" traces/") != std::string::npos)
      footer += fmt::format("\nThe folder traces/ is in {}\n",
                            printable(installation::data("traces").parent_path().string()));
    return footer;
  }
};

}  // namespace

std::shared_ptr<CLI::FormatterBase> help_formatter() { return std::make_shared<Formatter>(); }

}  // namespace warpsim::cli
