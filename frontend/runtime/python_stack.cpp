#include "frontend/runtime/python_stack.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include "frontend/runtime/contains_any.hpp"
#include "frontend/tracing/workspace.hpp"
#include "sim/support/text.hpp"

namespace warpsim::runtime {
namespace {

int stack_signal = 0, stack_pipe = -1;

// Packages, the standard library, and generated code such as "<string>" or torch.compile's are not the
// user's.
bool is_users(std::string_view file) {
  const char* workspace = std::getenv(tracing::Workspace::kVariable);
  return !file.starts_with('<') &&
         !contains_any(file, {"-packages/", "/lib/python3", "/lib64/python3", "/warpsim_dnn.py"}) &&
         (workspace == nullptr || !file.starts_with(workspace));
}

// Python writes other letters than ASCII as \xe8, \u6a21 or \U0001f680.
std::string unescaped(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view start = name.substr(at, 2);
    const std::size_t digits = start == "\\x" ? 2 : start == "\\u" ? 4 : start == "\\U" ? 8 : 0;
    const auto letter =
        digits == 0 ? std::nullopt : parse_integer(fmt::format("0x{}", name.substr(at + 2, digits)));
    if (letter && *letter < 0x110000 && (*letter < 0xd800 || *letter > 0xdfff)) {
      text += std::filesystem::path(std::u32string(1, static_cast<char32_t>(*letter))).string();
      at += 1 + digits;
    } else {
      text += name[at];
    }
  }
  return text;
}

}  // namespace

bool is_python() { return stack_signal != 0; }

std::string python_stack() {
  if (!is_python()) return "";
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  std::raise(stack_signal);
  std::string stack;
  std::array<char, 4096> piece;
  for (ssize_t bytes = 0; (bytes = read(stack_pipe, piece.data(), piece.size())) > 0;)
    stack.append(piece.data(), bytes);
  return stack;
}

std::string python_line() {
  const std::string stack = python_stack();
  // The innermost frame comes first, as: File "PATH", line NUMBER in FUNCTION
  constexpr std::string_view kBefore = "File \"", kBetween = "\", line ";
  for (const std::string_view frame : split(stack, "\n")) {
    const std::size_t between = frame.rfind(kBetween);
    if (!frame.starts_with(kBefore) || between == frame.npos) continue;
    const std::string file = unescaped(frame.substr(kBefore.size(), between - kBefore.size()));
    const std::string_view rest = frame.substr(between + kBetween.size());
    if (is_users(file))
      return fmt::format("{}:{}", file.substr(file.rfind('/') + 1), rest.substr(0, rest.find(' ')));
  }
  return "";
}

}  // namespace warpsim::runtime

/// At `signal`, Python writes the thread's stack into the pipe that `reader` reads.
extern "C" [[gnu::visibility("default")]] void warpsim_follow_python(int signal, int reader) {
  warpsim::runtime::stack_signal = signal;
  warpsim::runtime::stack_pipe = reader;
}
