// Traces in each form. What is accepted is also replayed, drawn and converted.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "sim/config/load.hpp"
#include "sim/report/report.hpp"
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/trace/accel_sim/export.hpp"
#include "sim/trace/chunk_file.hpp"
#include "sim/trace/index.hpp"
#include "sim/trace/listing.hpp"
#include "sim/views/html.hpp"
#include "sim/views/perfetto.hpp"
#include "tests/fuzz/readers.hpp"

namespace warpsim::fuzz {
namespace {
namespace fs = std::filesystem;

const std::vector<fs::path> kTyped{source_path("tests/fuzz/samples/ampere.sass"),
                                   source_path("tests/fuzz/samples/hopper.sass")};
// The last is compiled, and has copies.
const std::vector<fs::path> kTraces{kTyped[0], kTyped[1], source_path("tests/fixtures/listing-v1.txt")};

void use(const fs::path& path) {
  static const config::Config config = config::load(source_path("tests/fixtures/round.yaml"), {"sm.count=2"});
  const trace::TraceReader trace(path);
  gpu::Options options{.flush_caches = false, .window = {.cycles = 50}};
  options.recorded = views::launches_to_record(trace, options);
  const metrics::RunResult result = gpu::simulate(trace, config, options);
  throw_if_interrupted();
  report::text(result, config, {});
  const views::Run run{"fuzz", config, trace, result};
  views::run_data(run);
  views::perfetto(run);
  trace::listing::write(trace, path.parent_path() / "converted.txt");
}

std::vector<Sample> typed() { return {{{"trace", contents(kTyped[0])}}, {{"trace", contents(kTyped[1])}}}; }

std::vector<Sample> listings() {
  const TemporaryDirectory folder;
  std::vector<Sample> samples;
  for (const fs::path& file : kTraces) {
    trace::listing::write(trace::TraceReader(file), folder.path() / "trace");
    samples.push_back(files_of(folder.path()));
  }
  return samples;
}

std::vector<Sample> exports() {
  const TemporaryDirectory folder;
  std::vector<Sample> samples;
  for (const fs::path& file : {kTraces.front(), kTraces.back()}) {
    trace::accel_sim::export_trace(trace::TraceReader(file), folder.path());
    samples.push_back(files_of(folder.path()));
  }
  return samples;
}

// A checksum would catch any damage to a trace's file, so its chunks are damaged apart and then packed.
std::string launch_name(std::size_t command) { return fmt::format("launch-{}", command); }
std::string steps_name(std::size_t command, std::size_t chunk) {
  return fmt::format("steps-{}-{}", command, chunk);
}

Sample unpack(const trace::ChunkFile& file) {
  Sample chunks{{"index", file.read_index()}};
  const trace::Index index = trace::decode_index(chunks["index"]);
  for (std::size_t command = 0; command < index.commands.size(); ++command) {
    if (index.commands[command].kind != trace::CommandKind::Launch) continue;
    const std::string& launch = chunks[launch_name(command)] = file.read(index.launch_chunks[command]);
    std::size_t chunk = 0;
    for (const std::uint64_t offset : trace::decode_launch_index(launch).chunks)
      chunks[steps_name(command, chunk++)] = file.read(offset);
  }
  return chunks;
}

void pack(Sample chunks, const fs::path& path) {
  trace::ChunkWriter file(path);
  trace::Index index = trace::decode_index(chunks["index"]);
  for (std::size_t command = 0; command < index.commands.size(); ++command) {
    if (!chunks.contains(launch_name(command))) continue;
    trace::LaunchIndex launch = trace::decode_launch_index(chunks[launch_name(command)]);
    std::size_t chunk = 0;
    for (std::uint64_t& offset : launch.chunks) offset = file.add(chunks[steps_name(command, chunk++)]);
    index.launch_chunks[command] = file.add(trace::encode(launch));
  }
  file.finish(trace::encode(index));
}

std::vector<Sample> unpacked() {
  const TemporaryDirectory folder;
  std::vector<Sample> samples;
  for (const fs::path& file : kTraces) {
    trace::TraceReader(file).save(folder.path() / "trace");
    samples.push_back(unpack(trace::ChunkFile(folder.path() / "trace")));
  }
  return samples;
}

void use_chunks(const fs::path& folder) {
  pack(files_of(folder), folder / "trace");
  use(folder / "trace");
  try {
    trace::accel_sim::export_trace(trace::TraceReader(folder / "trace"), folder / "exported");
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): that format lacks Hopper's instructions
  }
}

}  // namespace

std::vector<Reader> trace_readers() {
  const auto use_file = [](const fs::path& folder) { use(folder / "trace"); };
  return {{"trace", unpacked, use_chunks},
          {"text", typed, use_file},
          {"listing", listings, use_file},
          {"accel-sim", exports, [](const fs::path& folder) { use(folder / "kernelslist.g"); }}};
}

}  // namespace warpsim::fuzz
