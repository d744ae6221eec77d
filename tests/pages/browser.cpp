#include "tests/pages/browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

namespace warpsim::test {
namespace {

using Json = nlohmann::json;

std::string element(const std::string& selector) {
  return fmt::format("document.querySelector({})", Json(selector).dump());
}

}  // namespace

Browser::Browser() {
  int commands[2], replies[2];
  if (pipe(commands) != 0 || pipe(replies) != 0) throw std::runtime_error("cannot make a pipe");
  const std::string profile = "--user-data-dir=" + profile_.path().string();
  process_ = fork();
  if (process_ == 0) {
    // Chromium reads descriptor 3 and writes 4, which the pipes may already be using.
    const int in = fcntl(commands[0], F_DUPFD, 5), out = fcntl(replies[1], F_DUPFD, 5);
    for (const int end : {commands[0], commands[1], replies[0], replies[1]}) close(end);
    dup2(in, 3);
    dup2(out, 4);
    dup2(::open("/dev/null", O_WRONLY), STDERR_FILENO);
    // Its sandbox does not start as root or in most containers. No host name resolves, so it stays offline.
    execl(WARPSIM_CHROMIUM, "chromium", "--headless", "--remote-debugging-pipe", "--no-sandbox",
          "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking",
          "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1300,1000",
          profile.c_str(), "about:blank", nullptr);
    _exit(1);
  }
  close(commands[0]);
  close(replies[1]);
  commands_ = fdopen(commands[1], "w");
  replies_ = fdopen(replies[0], "r");
  const Json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
  for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) call(domain + ".enable");
}

Browser::~Browser() {
  // Chromium exits when its pipe closes.
  std::fclose(commands_);
  waitpid(process_, nullptr, 0);
  std::fclose(replies_);
}

Browser& Browser::open(const std::filesystem::path& page) {
  static Browser browser;
  browser.complaints_.clear();
  browser.loaded_ = false;
  browser.call("Page.navigate", {{"url", "file://" + std::filesystem::absolute(page).string()}});
  while (!browser.loaded_) browser.receive();
  browser.await_frame();
  return browser;
}

Json Browser::receive() {
  std::string text;
  for (int letter = std::fgetc(replies_); letter != 0; letter = std::fgetc(replies_)) {
    if (letter == EOF) throw std::runtime_error("Chromium has gone");
    text += static_cast<char>(letter);
  }
  Json message = Json::parse(text);
  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") loaded_ = true;
  if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded" || event == "Page.javascriptDialogOpening") {
    complaints_.push_back(message["params"].dump());
  }
  if (event == "Network.requestWillBeSent" && message["params"]["type"] != "Document") {
    const std::string url = message["params"]["request"]["url"];
    if (!url.starts_with("data:")) complaints_.push_back("requested " + url);
  }
  return message;
}

Json Browser::call(const std::string& method, const Json& parameters) {
  Json command{{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) command["sessionId"] = session_;
  const std::string text = command.dump();
  std::fwrite(text.c_str(), 1, text.size() + 1, commands_);
  std::fflush(commands_);
  Json reply = receive();
  while (reply.value("id", 0) != calls_) reply = receive();
  if (reply.contains("error") || reply["result"].contains("exceptionDetails")) {
    throw std::runtime_error(text + " failed: " + reply.dump());
  }
  return reply["result"];
}

Json Browser::evaluate(const std::string& expression) {
  return call(
      "Runtime.evaluate",
      {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}})["result"]["value"];
}

void Browser::await_frame() {
  evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
}

std::string Browser::text(const std::string& selector) { return evaluate(element(selector) + ".innerText"); }

unsigned Browser::count(const std::string& selector) {
  return evaluate(fmt::format("document.querySelectorAll({}).length", Json(selector).dump()));
}

void Browser::press(const std::string& key) {
  Json event{{"type", "keyDown"}, {"key", key}};
  if (key.size() == 1 || key == "Enter") event["text"] = key == "Enter" ? "\r" : key;
  call("Input.dispatchKeyEvent", event);
  call("Input.dispatchKeyEvent", {{"type", "keyUp"}, {"key", key}});
  await_frame();
}

void Browser::mouse(const std::string& type, const std::string& selector, double x, double y) {
  const Json box = evaluate(fmt::format(
      "{0}.scrollIntoView({{block: 'center'}}), {0}.getBoundingClientRect().toJSON()", element(selector)));
  call("Input.dispatchMouseEvent", {{"type", type},
                                    {"x", box["x"].get<double>() + x * box["width"].get<double>()},
                                    {"y", box["y"].get<double>() + y * box["height"].get<double>()},
                                    {"button", type == "mouseMoved" ? "none" : "left"},
                                    {"clickCount", 1}});
  await_frame();
}

void Browser::hover(const std::string& selector, double x, double y) { mouse("mouseMoved", selector, x, y); }

void Browser::click(const std::string& selector, double x, double y) {
  mouse("mousePressed", selector, x, y);
  mouse("mouseReleased", selector, x, y);
}

std::vector<std::string> Browser::complaints() {
  await_frame();
  return complaints_;
}

}  // namespace warpsim::test
