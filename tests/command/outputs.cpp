// A file appears whole or not at all, and never at the cost of one that was there.
#include "tests/command/user.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE_METHOD(User, "A full disk leaves the earlier file, and nothing else") {
  const std::string run = "run --gpu small.yaml stream.sass ",
                    convert = std::string("convert '") + kSaxpy + "' ";
  write("out", "earlier");
  const auto before = names();
  for (const std::string& arguments :
       {run + "--json out", run + "--csv out", run + "--html out", run + "--perfetto out",
        convert + "--to warpsim -o out", convert + "--to text -o out", convert + "--to accel-sim -o folder",
        std::string("lesson 2 --html out"), std::string("occupancy --block 64 --json out")}) {
    CAPTURE(arguments);
    // No file may grow past 2 KiB.
    check_error(shell("ulimit -f 2; \"$WARPSIM\" " + arguments), kBadInput, {"cannot write it"});
    CHECK(read("out") == "earlier");
    CHECK(names() == before);
  }
  for (const char* command : {"config", "run stream.sass", "lesson"})
    check_error(shell(std::string("\"$WARPSIM\" >/dev/full ") + command), kBadInput, {"standard output"});
}

TEST_CASE_METHOD(User, "A kill leaves the earlier file, and none that passes for a trace") {
  write("out.txt", "earlier");
  const std::string start = std::string("\"$WARPSIM\" convert '") + kSaxpy + "' --to text -o out.txt & ";
  shell(start +
        "until [ -s out.txt.$!.partial ] || ! kill -0 $!; do sleep 0.005; done; kill -KILL $!; wait; mv "
        "out.txt.*.partial left");
  CHECK(read("out.txt") == "earlier");
  REQUIRE(names().contains("left"));
  check_error(warpsim({"run", "left"}), kBadInput, {"left:"});
}

TEST_CASE_METHOD(User, "No output replaces an input") {
  const std::string config = read("small.yaml"), trace = read("stream.sass");
  for (const char* command : {"run", "explain", "occupancy"}) {
    for (const char* input : {"small.yaml", "./stream.sass"})
      check_error(warpsim({command, "stream.sass", "--gpu", "small.yaml", "--json", input}), kBadInput,
                  {"is an input"});
  }
  check_error(warpsim({"trace", "--gpu", "small.yaml", "-o", "small.yaml", "--", "true"}), kBadInput,
              {"is an input"});
  CHECK(read("small.yaml") == config);
  CHECK(read("stream.sass") == trace);
}

TEST_CASE_METHOD(User, "Output to /dev/stdout adds to a log") {
  write("log", "earlier\n");
  check_success(shell("\"$WARPSIM\" run --gpu small.yaml stream.sass --csv /dev/stdout >>log"));
  CHECK(read("log").starts_with("earlier\nlaunch,name,cycles"));
  CHECK_THAT(read("log"), mentions("Launch 1: stream"));
}
