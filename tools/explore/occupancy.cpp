#include "tools/explore/occupancy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "sim/gpu/clusters.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/lone_launch.hpp"
#include "tools/explore/wording.hpp"
#include "web/explore.hpp"

namespace warpsim::explore {
namespace {

using Json = nlohmann::ordered_json;

class Calculation {
 public:
  Calculation(const OccupancyQuestion& question, const config::Config& gpu)
      : question_(question),
        needs_(question.needs),
        sm_(gpu.sm),
        fit_(gpu::require_fit(sm_, needs_, question.name.empty() ? "as described" : question.name)),
        wave_(gpu::resident_clusters(gpu, fit_.blocks, question.cluster) * question.cluster),
        limits_{{"warp slots", fit_.by_warps},
                {"block slots", fit_.by_slots},
                {"registers", fit_.by_registers},
                {"shared memory", fit_.by_shared_memory},
                {"barriers", fit_.by_barriers}} {
    if (wave_ == 0) throw InputError("no GPC has room for a cluster of {} such blocks", question.cluster);
    // The default carve-out is only as large as the launch needs, so the limit is that of the largest
    // carve-out.
    gpu::BlockNeeds with_all = needs_;
    if (with_all.carveout_percent < 0) with_all.carveout_percent = 100;
    limits_[3].second = gpu::occupancy(sm_, with_all).by_shared_memory;
  }

  std::string text() const {
    std::string text = question_.name.empty() ? "" : printable(question_.name);
    if (question_.launches > 1) text += fmt::format(", launched {} times", question_.launches);
    text += fmt::format("{}  {}\n", text.empty() ? "" : "\n", block_sentence());
    for (const std::string& sentence : findings()) text += fmt::format("  {}\n", sentence);
    std::vector<Row> rows{{"Resource", "Allows", ""}};
    for (const auto& [name, blocks] : limits_)
      rows.push_back({name, counted(blocks, "block"), blocks == fit_.blocks ? "<- the limit" : ""});
    return text + "\n" + table("lrl", rows);
  }

  Json json() const {
    Json result{{"name", question_.name},
                {"launches", question_.launches},
                {"threads", needs_.threads},
                {"registers", needs_.registers},
                {"shared_bytes", needs_.shared_bytes},
                {"barriers", needs_.barriers},
                {"blocks_per_sm", fit_.blocks},
                {"warps_per_sm", fit_.blocks * fit_.warps_per_block},
                {"occupancy_percent", percent(needs_)},
                {"limiters", limiters()},
                {"carveout_bytes", fit_.carveout},
                {"blocks_per_wave", wave_}};
    for (const auto& [name, blocks] : limits_) result["blocks_allowed_by"][name] = blocks;
    if (question_.grid != 0) {
      result.update({{"grid", question_.grid}, {"waves", waves()}, {"tail_blocks", question_.grid % wave_}});
    }
    result["description"] = block_sentence();
    result["findings"] = findings();
    result["curves"] = {
        {"threads", curve(&gpu::BlockNeeds::threads, 32, config::kMaxThreadsPerBlock, 32)},
        {"registers", curve(&gpu::BlockNeeds::registers, 1, config::kMaxRegistersPerThread, 1)},
        {"shared_bytes", curve(&gpu::BlockNeeds::shared_bytes, 0, sm_.shared.max_per_block(),
                               round_up<std::uint64_t>(sm_.shared.size / 256 + 1, 1024))}};
    return result;
  }

 private:
  double percent(const gpu::BlockNeeds& needs) const {
    const gpu::Occupancy fit = gpu::occupancy(sm_, needs);
    return 100.0 * fit.blocks * fit.warps_per_block / sm_.max_warps;
  }

  double waves() const { return static_cast<double>(question_.grid) / static_cast<double>(wave_); }

  std::vector<std::string> limiters() const {
    std::vector<std::string> names;
    for (const auto& [name, blocks] : limits_) {
      if (blocks == fit_.blocks) names.push_back(name);
    }
    return names;
  }

  template <class Number>
  Json curve(Number gpu::BlockNeeds::* need, std::uint64_t first, std::uint64_t last,
             std::uint64_t step) const {
    Json points;
    gpu::BlockNeeds needs = needs_;
    for (std::uint64_t value = first; value <= last; value += step) {
      needs.*need = static_cast<Number>(value);
      points.push_back({value, percent(needs)});
    }
    return points;
  }

  // The largest value of `need` with which one more block would fit, or 0 if lowering it alone does not help.
  template <class Number>
  Number enough_for_more(Number gpu::BlockNeeds::* need) const {
    gpu::BlockNeeds needs = needs_;
    while (needs.*need > 0 && gpu::occupancy(sm_, needs).blocks <= fit_.blocks) --(needs.*need);
    return needs.*need;
  }

  std::string block_sentence() const {
    return fmt::format("A block has {} of {} each, and {} of shared memory.",
                       counted(needs_.threads, "thread"), counted(needs_.registers, "register"),
                       counted(static_cast<double>(needs_.shared_bytes), "byte"));
  }

  std::string waves_sentence() const {
    const auto wave = static_cast<double>(wave_), tail = static_cast<double>(question_.grid % wave_);
    const std::string start = fmt::format("The GPU holds {} at once{}", counted(wave, "block"),
                                          question_.cluster > 1 ? ", in whole clusters" : "");
    if (question_.grid == 0) return start + "; --grid gives the waves and the tail.";
    return fmt::format("{}, so a grid of {} takes {:.2f} waves{}.", start,
                       shown(static_cast<double>(question_.grid), Format::Count), waves(),
                       tail == 0 ? ", with no tail"
                                 : fmt::format("; the tail of {} fills {:.0f}% of the GPU",
                                               counted(tail, "block"), 100 * tail / wave));
  }

  std::vector<std::string> findings() const {
    std::vector<std::string> sentences{
        fmt::format("An SM holds {}, with {} of its {} warps: {:.1f}% occupancy, limited by {}.",
                    counted(fit_.blocks, "block"), fit_.blocks * fit_.warps_per_block, sm_.max_warps,
                    percent(needs_), fmt::join(limiters(), " and ")),
        waves_sentence()};
    if (const unsigned registers = enough_for_more(&gpu::BlockNeeds::registers))
      sentences.push_back(fmt::format("More blocks would fit with {} registers or fewer.", registers));
    if (const std::uint64_t bytes = enough_for_more(&gpu::BlockNeeds::shared_bytes)) {
      sentences.push_back(fmt::format("More blocks would fit with {} of shared memory or less.",
                                      counted(static_cast<double>(bytes), "byte")));
    }
    return sentences;
  }

  const OccupancyQuestion& question_;
  const gpu::BlockNeeds& needs_;
  const config::Sm& sm_;
  gpu::Occupancy fit_;
  std::uint64_t wave_;  // blocks
  std::vector<std::pair<std::string, unsigned>> limits_;
};

}  // namespace

std::vector<OccupancyQuestion> occupancy_questions(const trace::TraceReader& trace,
                                                   const trace::LaunchFilter& wanted) {
  std::vector<OccupancyQuestion> questions;
  std::map<std::tuple<unsigned, std::uint64_t, unsigned, unsigned, std::uint64_t, int>, std::size_t> seen;
  std::size_t launches = 0;
  for (std::size_t i = 0; i < trace.commands().size(); ++i) {
    if (trace.commands()[i].kind != trace::CommandKind::Launch) continue;
    ++launches;
    const trace::Launch& launch = trace.commands()[i].launch;
    const trace::Kernel& kernel = trace.kernels()[launch.kernel];
    if (wanted && !wanted(trace.launch_number(i), kernel)) continue;
    const OccupancyQuestion question{kernel.name, gpu::needs_of(kernel, launch), launch.grid.count(),
                                     static_cast<unsigned>(launch.cluster.count())};
    const gpu::BlockNeeds& needs = question.needs;
    const auto [entry, is_new] = seen.try_emplace({launch.kernel, question.grid, question.cluster,
                                                   needs.threads, needs.shared_bytes, needs.carveout_percent},
                                                  questions.size());
    if (is_new) {
      questions.push_back(question);
    } else {
      ++questions[entry->second].launches;
    }
  }
  trace::require_picked(questions.size(), launches);
  return questions;
}

Answer answer_occupancy(const std::vector<OccupancyQuestion>& questions, const config::Config& gpu) {
  std::string text = fmt::format("On {}, with {}:\n", printable(gpu.name), counted(gpu.sm.count, "SM"));
  Json data{{"format_version", kFormatVersion}, {"gpu", gpu.name}};
  for (const OccupancyQuestion& question : questions) {
    const Calculation calculation(question, gpu);
    text += "\n" + calculation.text();
    data["kernels"].push_back(calculation.json());
  }
  return {text, "Occupancy on " + gpu.name, data, web::explore::occupancy_js};
}

}  // namespace warpsim::explore
