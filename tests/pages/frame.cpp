#include "sim/report/page.hpp"
#include "tests/pages/browser.hpp"
#include "tests/support/catch.hpp"

using namespace warpsim;
using namespace warpsim::test;

TEST_CASE("A page's title and data stay text") {
  const std::string markup = "</script><!--<script><img src=x onerror=console.log(1)>&amp;\"";
  const TemporaryDirectory folder;
  write_file(folder.path() / "page.html", report::page(markup, {{"name", markup}, {"broken", "\xff"}}, {}));
  Browser& browser = Browser::open(folder.path() / "page.html");
  browser.evaluate(R"(main.append(
      barChart({title: data.name, labels: [data.name], axis: {}, series: [{values: [1]}]}),
      lineChart({title: "Line", x: {log: 2}, y: {log: 10}, series: [{points: [{x: 1, y: 1}, {x: 8, y: 50}]}]}),
      heatMap({title: "Heat", x: {names: [data.name]}, y: {names: ["row"]}, values: [[3]]})))");
  CHECK(browser.text("h1") == markup);
  CHECK(browser.text("figcaption") == markup);
  CHECK(browser.evaluate("data.broken") == "\uFFFD");
  CHECK(browser.evaluate("Object.keys(Chart.instances).length") == 2);
  CHECK(browser.count("img") == 0);
  CHECK(browser.complaints() == kNoComplaints);
}

TEST_CASE("The browser notices errors and requests") {
  const TemporaryDirectory folder;
  write_file(folder.path() / "page.html", "<script>missing()</script><img src='missing.png'>");
  const std::string complaints =
      nlohmann::json(Browser::open(folder.path() / "page.html").complaints()).dump();
  CHECK_THAT(complaints, mentions("missing is not defined") && mentions("requested file://"));
}
