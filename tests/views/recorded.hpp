#pragma once

#include "sim/views/run.hpp"
#include "tests/support/typed.hpp"

namespace warpsim::test {

/// A text trace, replayed for the views on tests/fixtures/round.yaml.
class Recorded {
 public:
  explicit Recorded(const std::string& text, const Settings& settings = {}, gpu::Options options = {})
      : config_(round_config(settings)), trace_(write_typed(folder_, text)) {
    options.recorded = views::launches_to_record(trace_, options);
    result_ = gpu::simulate(trace_, config_, options);
  }

  views::Run run() const { return {"typed", config_, trace_, result_}; }
  const metrics::KernelResult& first() const { return result_.kernels.at(0); }
  metrics::Timeline timeline() const { return first().timeline.value_or(metrics::Timeline{}); }

 private:
  TemporaryDirectory folder_;
  config::Config config_;
  trace::TraceReader trace_;
  metrics::RunResult result_;
};

}  // namespace warpsim::test
