#include <memory>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/outputs.hpp"
#include "tools/cli/view_options.hpp"
#include "tools/lessons/present.hpp"

namespace warpsim::cli {
namespace {
namespace fs = std::filesystem;

struct LessonCommand {
  std::string name, html_path, copy_path;
  std::vector<std::string> settings;

  void run() const {
    if (name.empty()) return list();
    const lessons::Lesson lesson = lessons::read_lesson(lessons::find_lesson(name));
    if (!copy_path.empty()) return copy(lesson);
    if (!html_path.empty()) check_page_path();

    const auto outcomes = lessons::run_lesson(lesson, {settings, !html_path.empty()});
    const std::string text = lessons::lesson_text(lesson, outcomes, terminal_options());
    if (!html_path.empty()) write_file(html_path, lessons::lesson_page(lesson, outcomes));
    std::fputs(text.c_str(), stdout);
    if (!settings.empty())
      fmt::print(
          "\nThe simulated figures follow your --set. The words around them and the measurements do not.\n");
  }

  static void list() {
    unsigned number = 0;
    for (const fs::path& folder : lessons::bundled_lessons()) {
      const std::string whole = folder.filename();
      fmt::print("{:>2}  {:<13}{}\n", ++number, whole.substr(whole.find('-') + 1),
                 lessons::read_lesson(folder).title);
    }
    fmt::print(
        "\nRun one with `warpsim lesson 1`. With `--html lesson.html` it is also a page to step through.\n");
  }

  void copy(const lessons::Lesson& lesson) const {
    if (fs::exists(copy_path)) throw InputError("{} exists already; name a new folder", copy_path);
    fs::copy(lesson.folder, copy_path);
    fmt::print("Edit the files in {0}, and run them with `warpsim lesson {0}`.\n", copy_path);
  }

  void check_page_path() const {
    constexpr std::string_view kInputs[] = {".yaml", ".sass", ".wst", ".cu"};
    if (std::ranges::count(kInputs, fs::path(html_path).extension().string()) != 0)
      throw InputError("{} looks like a lesson's own file; write elsewhere", html_path);
    check_outputs({html_path}, {});
  }
};

}  // namespace

void add_lesson(CLI::App& app, Context& /*context*/) {
  const auto lesson = std::make_shared<LessonCommand>();
  CLI::App* command = app.add_subcommand("lesson", "List the lessons on how GPUs work, or run one");
  CLI::Option* name = command->add_option("lesson", lesson->name,
                                          "A lesson's number or name, or the folder of a lesson of your own");
  CLI::Option* html =
      command->add_option("--html", lesson->html_path, "Also write the lesson as a self-contained HTML page")
          ->type_name("FILE")
          ->needs(name);
  command->add_option("--set", lesson->settings, "Change a config key of the lesson's GPUs. May be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->needs(name);
  command
      ->add_option("--copy", lesson->copy_path,
                   "Copy the lesson to a new folder for editing, instead of running it")
      ->type_name("FOLDER")
      ->needs(name)
      ->excludes(html);
  command->footer(
      "Examples:\n  warpsim lesson\n  warpsim lesson divergence --html divergence.html\n"
      "  warpsim lesson 1 --copy mine && warpsim lesson mine");
  command->callback([lesson] { lesson->run(); });
}

}  // namespace warpsim::cli
