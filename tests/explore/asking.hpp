// A folder with a small GPU and typed kernels, in which to ask warpsim questions.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/tools/command.hpp"

namespace warpsim::test {

class Asking : public Shell {
 public:
  Asking() {
    write("small.yaml",
          "extends: " WARPSIM_SOURCE_DIR "/tests/fixtures/round.yaml\nsm.count: 2\ndram.channel_width: 8\n");
    write(
        "stream.sass",
        "kernel stream\nblocks 4\nwarps 8\nrepeat 16\n  LDG.E.128 R4, [R2.64] ; address=16*thread + 16384*i\n"
        "  FADD R8, R4, R5\nend\n");
  }

  void write(const std::string& name, const std::string& text) const { write_file(file(name), text); }
  std::string read(const std::string& name) const { return read_file(file(name), 1 << 26); }
  nlohmann::json json(const std::string& name) const { return nlohmann::json::parse(read(name)); }

  /// Runs a subcommand on the small GPU, with its JSON going to answer.json.
  ProcessResult ask(Words words) const {
    words.insert(words.begin() + 1, {"--gpu", "small.yaml", "--json", "answer.json"});
    return warpsim(words);
  }
  nlohmann::json answer(const Words& words) const {
    check_success(ask(words));
    return json("answer.json");
  }
};

}  // namespace warpsim::test
