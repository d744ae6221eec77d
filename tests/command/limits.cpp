// What is too large, or has no end, is refused at once and in little memory.
#include <fmt/core.h>

#include "tests/command/user.hpp"

using namespace warpsim;
using namespace warpsim::test;

namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr const char* kCaps = "ulimit -t 20";  // the sanitizers reserve terabytes
#else
constexpr const char* kCaps = "ulimit -t 5 -v 200000";
#endif

struct Capped : User {
  void refuses(const std::string& arguments, const Words& words) const {
    CAPTURE(arguments);
    check_error(shell(fmt::format("{}; \"$WARPSIM\" {}", kCaps, arguments)), kBadInput, words);
  }
  void refuses_config(const std::string& text, const Words& words) const {
    write("bad.yaml", text);
    refuses("config --gpu bad.yaml", words);
  }
  void write_sparse(const std::string& name, std::uintmax_t bytes) const {
    write(name, "#");
    std::filesystem::resize_file(file(name), bytes);
  }
};

std::string times(unsigned count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE_METHOD(Capped, "A config of a billion SMs, and one that extends itself") {
  refuses_config("extends: h100\nsm.count: 1000000000\n", {"bad.yaml:2", "1 to 1024"});
  refuses_config("extends: h100\nl2.size: 1e308 GiB\n", {"bad.yaml:2", "outside the range"});
  write("other.yaml", "extends: bad.yaml\n");
  refuses_config("extends: other.yaml\n", {"'extends' loops"});
}

TEST_CASE_METHOD(Capped, "YAML that multiplies, loops or nests without end, in each file that is YAML") {
  std::string laughs = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 40; ++i) laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  // Every key of this one is known, and none has a value that could be given twice.
  const std::string groups = "sm: &sm {pipes: &pipes {" + times(2000, "fp32: {}, ") + "}, " +
                             times(2000, "pipes: *pipes, ") + "}\n" + times(2000, "sm: *sm\n");
  const std::pair<std::string, std::string> cases[] = {{laughs, "aliases written out"},
                                                       {groups, "aliases written out"},
                                                       {"set: &a {sm: *a}\n", "inside what it names"},
                                                       {times(100'000, "["), "lesson.yaml:1"},
                                                       {",", "lesson.yaml:1"}};
  for (const auto& [text, message] : cases) {
    write("lesson.yaml", text);
    for (const char* command : {"config --gpu", "sweep", "lesson"})
      refuses(fmt::format("{} lesson.yaml", command), {message});
  }
}

TEST_CASE_METHOD(Capped, "JSON that nests without end") {
  write("deep.json", times(1'000'000, "["));
  refuses("compare deep.json stream.sass", {"deep.json", "nested"});
  write("deep.html", R"(<script type="application/json" id="data">)" + times(1'000'000, "["));
  refuses("run stream.sass --html new.html --baseline deep.html", {"nested"});
}

TEST_CASE_METHOD(Capped, "Files over their stated sizes") {
  for (const char* name : {"big.yaml", "big.sass", "big.json", "big.csv", "big.traceg"})
    write_sparse(name, std::uintmax_t{2} << 30);
  refuses("config --gpu big.yaml", {"big.yaml", "over the limit"});
  refuses("sweep big.yaml", {"big.yaml", "over the limit"});
  refuses("run big.sass", {"big.sass", "over the limit"});
  refuses("run big.traceg", {"big.traceg:1", "over the limit"});
  refuses("compare big.json stream.sass", {"big.json", "over the limit"});
  refuses("validate --ncu big.csv stream.sass", {"big.csv", "over the limit"});
  refuses("run /dev/zero", {"a pipe or a device"});
  refuses("run <(cat stream.sass)", {"a pipe or a device"});
  refuses("config --gpu /dev/zero", {"a pipe or a device"});
}

TEST_CASE_METHOD(Capped, "Small files that ask for too much") {
  write("long.sass", "blocks 1000000\nrepeat 1000000\nNOP\nend\n");
  refuses("run long.sass", {"long.sass", "over the limit"});
  write("wide.sass", "blocks 1000000000\nNOP\n");
  refuses("run wide.sass", {"wide.sass:1", "1 to 67108864"});
  refuses("sweep stream.sass --set sm.count=1..1000 --set l2.latency=1..1000", {"1000000 points"});
}
