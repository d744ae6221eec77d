#include "tests/tools/command.hpp"

#include <map>

#include "frontend/tracing/tracer.hpp"

#include "sim/trace/reader.hpp"

namespace warpsim::test {
namespace {

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

std::string source(const std::string& name) { return WARPSIM_SOURCE_DIR "/tests/tools/programs/" + name; }

std::string program(const std::string& name, const Words& flags) {
  static const TemporaryDirectory folder;
  static std::map<Words, std::string> built;
  const Words key = joined({name}, flags);
  if (!built.contains(key)) {
    const std::filesystem::path path = folder.path() / ("program" + std::to_string(built.size()));
    tracing::compile({source(name)}, 90, joined({"-O0"}, flags), path);
    built[key] = path;
  }
  return built[key];
}

ProcessResult Shell::warpsim(const Words& arguments) const {
  return run_process(joined({WARPSIM_BINARY_DIR "/bin/warpsim"}, arguments),
                     {.directory = folder_.path(), .capture_output = true, .capture_errors = true});
}

ProcessResult Shell::trace(const Words& command, const Words& options) const {
  return warpsim(joined(joined({"trace", "-o", trace_file()}, options), joined({"--"}, command)));
}

std::vector<trace::Command> gpu_work(const std::filesystem::path& trace) {
  std::vector<trace::Command> commands = trace::TraceReader(trace).commands();
  std::erase_if(commands,
                [](const trace::Command& command) { return command.kind >= trace::CommandKind::Event; });
  return commands;
}

void check_success(const ProcessResult& result) {
  INFO(result.output << result.errors);
  REQUIRE(result.succeeded());
}

void check_error(const ProcessResult& result, int status, const Words& words) {
  INFO(result.output << result.errors);
  CHECK(result.status == status);
  for (const std::string& word : words) CHECK_THAT(result.errors, mentions(word));
}

}  // namespace warpsim::test
