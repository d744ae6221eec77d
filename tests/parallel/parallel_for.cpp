#include <atomic>
#include <latch>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/support/parallel.hpp"
#include "tests/support/catch.hpp"

namespace warpsim {

TEST_CASE("parallel_for runs each task once", "[threads]") {
  const unsigned threads = GENERATE(0, 1, 3, 50);
  const std::size_t count = GENERATE(0, 1, 20);
  std::vector<int> runs(count);
  parallel_for(count, threads, [&](std::size_t number) { ++runs[number]; });
  parallel_for_watched(count, threads, [&](std::size_t number) { runs[number] += 10; }, [](std::size_t) {});
  CHECK(runs == std::vector(count, 11));
}

TEST_CASE("parallel_for starts nothing after a failure, and throws that of the lowest task", "[threads]") {
  std::latch all_started(3);
  std::atomic<int> started = 0;
  const auto fail = [&](std::size_t number) {
    if (++started <= 3) all_started.arrive_and_wait();
    throw std::runtime_error(std::to_string(number));
  };
  CHECK_THROWS_WITH(parallel_for(100, 3, fail), "0");
  CHECK(started == 3);
}

TEST_CASE("the watcher hears of finished tasks while others run", "[threads]") {
  std::atomic<bool> heard = false;
  std::size_t most_done = 0;
  parallel_for_watched(
      2, 1, [&](std::size_t number) { number == 1 ? heard.wait(false) : void(); },
      [&](std::size_t done) {
        if (heard || done == 0) return;
        most_done = done;
        heard = true;
        heard.notify_one();
      });
  CHECK(most_done == 1);
}

}  // namespace warpsim
