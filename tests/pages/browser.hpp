// Drives Chromium through its DevTools protocol, over a pipe.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sim/support/files.hpp"

namespace warpsim::test {

/// Compared with this, a failed check prints what they were.
inline const std::vector<std::string> kNoComplaints;

class Browser {
 public:
  /// The one browser of this test program, with `page` newly loaded and drawn.
  static Browser& open(const std::filesystem::path& page);

  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// The value of a JavaScript expression, awaited if it is a promise.
  nlohmann::json evaluate(const std::string& expression);
  /// The visible text of the first element that a CSS selector finds.
  std::string text(const std::string& selector);
  unsigned count(const std::string& selector);

  // Real input events. `key` is as in KeyboardEvent.key; `x` and `y` are shares of the element's size.
  void press(const std::string& key);
  void hover(const std::string& selector, double x = 0.5, double y = 0.5);
  void click(const std::string& selector, double x = 0.5, double y = 0.5);

  /// Errors and warnings on the console, and requests for anything but the page, since it was opened.
  std::vector<std::string> complaints();

 private:
  Browser();
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();
  void mouse(const std::string& type, const std::string& selector, double x, double y);
  void await_frame();

  TemporaryDirectory profile_;
  pid_t process_ = 0;
  std::FILE *commands_ = nullptr, *replies_ = nullptr;
  int calls_ = 0;
  std::string session_;
  bool loaded_ = false;
  std::vector<std::string> complaints_;
};

}  // namespace warpsim::test
