// The stand-in runtime: what it answers, and what it records.
#include <algorithm>

#include "sim/support/text.hpp"
#include "sim/trace/reader.hpp"
#include "tests/tools/command.hpp"

using namespace warpsim;
using namespace warpsim::test;
using trace::CommandKind;

namespace {

using Numbers = std::vector<std::uint32_t>;
using Commands = std::vector<trace::Command>;

Commands commands_of(const std::string& name, const Words& flags = {}) {
  const Shell shell;
  check_success(shell.trace({program("ordering.cu", flags), name}));
  return trace::TraceReader(shell.trace_file()).commands();
}

/// Whether the trace makes `later` start only after `earlier` has ended, by any chain of reasons.
bool is_ordered(const Commands& commands, std::uint32_t earlier, std::uint32_t later) {
  Numbers causes = commands[later].after;
  for (std::uint32_t other = 0; other <= later; ++other) {
    causes.insert(causes.end(), commands[other].host_waited_for.begin(),
                  commands[other].host_waited_for.end());
    if (other < later && commands[other].stream == commands[later].stream) causes.push_back(other);
  }
  return std::ranges::any_of(
      causes, [&](auto cause) { return cause == earlier || is_ordered(commands, earlier, cause); });
}

/// For each command, all that must end before it starts.
std::vector<Numbers> order_of(const Commands& commands) {
  std::vector<Numbers> order(commands.size());
  for (std::uint32_t later = 0; later < commands.size(); ++later) {
    for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
      if (is_ordered(commands, earlier, later)) order[later].push_back(earlier);
    }
  }
  return order;
}

}  // namespace

TEST_CASE("calls succeed and fail as they do on a GPU", "[threads]") {
  const std::string cases = GENERATE(
      "heap_limit properties errors reset", "allocation copies pitched symbols host_memory pools",
      "attributes bad_launches launch_forms", "streams queries events callbacks callback_with_lock threads",
      "capture bad_captures explicit_graph graph_update graph_memory");
  Words command{program("api/main.cu")};
  for (const std::string_view name : split(cases, " ")) command.emplace_back(name);
  check_success(Shell().trace(command));
}

TEST_CASE("the driver API answers as an H200's does") {
  const ProcessResult result = Shell().trace({program("driver.cu")});
  check_success(result);
  CHECK(result.output == read_file(source("driver.h200.txt"), 1 << 20));
}

TEST_CASE("processes share memory and events") { check_success(Shell().trace({program("sharing.cu")})); }

TEST_CASE("the driver API makes arrays and textures") {
  check_success(Shell().trace({program("driver_textures.cu")}));
}

TEST_CASE("the device is the one in the config") {
  const Shell shell;
  const ProcessResult result =
      shell.trace({program("api/main.cu"), "properties", "attributes"},
                  {"--set", "sm.count=66", "--set", "sm.max_warps=48", "--set", "dram.channels=40"});
  check_success(result);
  CHECK_THAT(result.output, mentions("H100 80GB HBM3, sm_90, 66 SMs, 1536 threads each"));
  CHECK_THAT(result.output, mentions("2560 bits at 2619000 kHz"));
  const trace::TraceReader trace(shell.trace_file());
  CHECK(trace.target().gpu == "h100");
  CHECK(trace.target().sm_count == 66);
}

TEST_CASE("a kernel's output appears when the host next waits, or as the program ends") {
  const std::string once = "from the host\nfrom the GPU\n";
  CHECK(Shell().trace({program("faults.cu"), "print", "launch", "print"}).output == once + once);
}

TEST_CASE("tracing twice gives the same bytes") {
  const Shell shell;
  const auto traced = [&] {
    check_success(shell.trace({program("api/main.cu"), "host_memory", "symbols", "capture", "graph_memory"}));
    return read_file(shell.trace_file(), 1 << 20);
  };
  const bool is_same = traced() == traced();  // NOLINT(misc-redundant-expression)
  CHECK(is_same);
}

TEST_CASE("the legacy default stream orders blocking streams only") {
  const Commands commands = commands_of("default_stream");
  CHECK(order_of(commands) == std::vector<Numbers>{{}, {}, {0}, {0, 2}, {1}});
  CHECK(commands[0].priority == 0);
  CHECK(commands[1].priority == -2);
}

TEST_CASE("a per-thread default stream orders nothing") {
  CHECK(order_of(commands_of("default_stream", {"--default-stream=per-thread"})) ==
        std::vector<Numbers>{{}, {}, {}, {0}, {1}});
}

TEST_CASE("events and the host's waits order commands") {
  const Commands commands = commands_of("events");
  // Commands 1 and 3 are the events' records.
  CHECK(order_of(commands) ==
        std::vector<Numbers>{{}, {0}, {0, 1}, {0, 1}, {0, 1, 3}, {0, 1, 2, 3}, {0, 1, 2, 3, 4, 5}});
  CHECK(commands[3].kind == CommandKind::Event);
  CHECK(commands[5].host_waited_for == Numbers{2});
}

TEST_CASE("copies are traced with their direction, size and memory") {
  const Commands commands = commands_of("copies");
  REQUIRE(commands.size() == 7);
  CHECK(commands[0].kind == CommandKind::Pin);
  CHECK(commands[1].kind == CommandKind::Allocate);
  const auto summary = [&](int index) {
    return std::tuple(commands[index].kind, commands[index].bytes, commands[index].pageable);
  };
  CHECK(summary(2) == std::tuple(CommandKind::Fill, 64U, false));
  CHECK(summary(3) == std::tuple(CommandKind::CopyToDevice, 32U, false));
  CHECK(summary(4) == std::tuple(CommandKind::CopyOnDevice, 16U, false));
  CHECK(summary(5) == std::tuple(CommandKind::CopyToHost, 8U, true));
  CHECK(commands[4].destination == commands[4].source + 16);
  CHECK(commands[5].host_waited_for.empty());
  CHECK(commands[6].host_waited_for == Numbers{5});
}

TEST_CASE("a prefetch is a copy of the managed pages that are elsewhere") {
  const Shell shell;
  check_success(shell.trace({program("migrating.cu")}));
  std::vector<std::pair<CommandKind, std::uint64_t>> traced;
  const trace::TraceReader reader(shell.trace_file());
  for (const trace::Command& command : reader.commands()) traced.emplace_back(command.kind, command.bytes);
  using enum CommandKind;
  // The launch faults in the first page and the counter's, and the host then takes the second page back.
  CHECK(traced == decltype(traced){{Allocate, 2 << 20},
                                   {Launch, (1 << 16) + 4096},
                                   {CopyToDevice, 3 << 16},
                                   {Migrate, 1 << 16},
                                   {CopyToHost, 3 << 16},
                                   {CopyToHost, 4096},
                                   {CopyToDevice, 8}});
}

TEST_CASE("a graph's branches may overlap, but its launches may not") {
  const Commands commands = commands_of("diamond");
  const std::vector<Numbers> order = order_of(commands);
  REQUIRE(commands.size() == 9);
  CHECK(order[1] == Numbers{0});
  CHECK(order[2] == Numbers{0});
  CHECK(order[3] == Numbers{0, 1, 2});
  CHECK(order[4] == Numbers{0, 1, 2, 3});
  CHECK(order[6] == order[5]);
  CHECK(order[8].size() == 8);
  CHECK(commands[3].graph_launch == 1);
  CHECK(commands[4].graph_launch == 2);
  CHECK(commands[8].graph_launch == 0);
}

TEST_CASE("a graph has the priority of the stream that launches it, unless it asks for its nodes'") {
  const Commands commands = commands_of("graph_priority");
  REQUIRE(commands.size() == 2);
  CHECK(commands[0].priority == -1);
  CHECK(commands[1].priority == -3);
}

TEST_CASE("a graph can be drawn") {
  const Shell shell;
  check_success(shell.trace({program("ordering.cu"), "diamond"}));
  const std::string drawing = read_file(shell.file("graph.dot"), 1 << 20);
  CHECK_THAT(drawing, mentions("3 [label=\"nothing()\"]"));
  CHECK_THAT(drawing, mentions("2 -> 3"));
}
