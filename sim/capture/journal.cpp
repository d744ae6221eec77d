#include "sim/capture/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <limits>

#include "sim/support/checksum.hpp"
#include "sim/support/files.hpp"
#include "sim/support/format_version.hpp"
#include "sim/support/json.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::capture {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::uintmax_t kMaxJournalBytes = 1 << 30;
constexpr std::uint64_t kAddressLimit = std::uint64_t{1} << 57;

std::string seal(std::string_view record) { return fmt::format("{:016x} ", checksum(record)); }

std::string line_of(const Json& record) {
  const std::string text = record.dump(-1, ' ', true, Json::error_handler_t::replace);
  return seal(text) + text + '\n';
}

template <class Read>
auto parse_line(std::string_view line, Read read) {
  const std::string_view text = line.substr(line.find(' ') + 1);
  if (!line.starts_with(seal(text))) throw InputError("it fails its checksum");
  return parse_json<Json>(text, read);
}

/// The library itself would wrap or truncate a number that does not fit.
template <class Integer>
Integer whole(const Json& json) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > std::numeric_limits<Integer>::max())
    throw InputError("{:.40} is not a whole number in range", json.dump());
  return json.get<Integer>();
}

Json sides(const trace::Dim3& size) { return {size.x, size.y, size.z}; }

trace::Dim3 read_sides(const Json& json) {
  return {whole<std::uint32_t>(json.at(0)), whole<std::uint32_t>(json.at(1)),
          whole<std::uint32_t>(json.at(2))};
}

std::vector<Region> read_memory(const Json& json) {
  std::vector<Region> memory;
  std::uint64_t end = 1;
  for (const Json& entry : json) {
    const Region region{whole<std::uint64_t>(entry.at("address")), whole<std::uint64_t>(entry.at("bytes")),
                        whole<ChunkId>(entry.at("before")), whole<ChunkId>(entry.at("after"))};
    if (region.address < end || region.address > kAddressLimit || region.bytes == 0 ||
        region.bytes > kMaxStoredBytes)
      throw InputError("its memory at {:#x} is out of order or out of range", region.address);
    end = region.address + region.bytes;
    memory.push_back(region);
  }
  return memory;
}

trace::Command read_command(const Json& json, const Journal& journal) {
  trace::Command command =
      trace::decode_command(json.dump(), journal.launches.size() + journal.transfers.size(), 1);
  if (command.kind > trace::CommandKind::Fill || command.is_child())
    throw InputError("its command is no launch, copy or fill");
  return command;
}

Launch read_repeat(const Json& json, const Journal& journal) {
  Launch launch{.repeats = whole<unsigned>(json.at("repeats"))};
  const auto earlier = std::ranges::lower_bound(journal.launches, launch.repeats, {}, &Launch::number);
  if (earlier == journal.launches.end() || earlier->number != launch.repeats || earlier->repeats != 0)
    throw InputError("it repeats no stored launch");
  std::tie(launch.symbol, launch.card, launch.shape, launch.cubin, launch.variables) =
      std::tie(earlier->symbol, earlier->card, earlier->shape, earlier->cubin, earlier->variables);
  for (const Json& entry : json.at("moves")) {
    launch.moves.push_back({whole<std::uint64_t>(entry.at("address")),
                            whole<std::uint64_t>(entry.at("bytes")), whole<std::uint64_t>(entry.at("by"))});
  }
  return launch;
}

Launch read_stored_launch(const Json& json) {
  const Json& carveout = json.at("carveout_percent");
  Launch launch{.symbol = json.at("symbol"),
                .card = {json.at("card"), whole<std::uint16_t>(json.at("sm_count"))},
                .shape = {.grid = read_sides(json.at("grid")),
                          .block = read_sides(json.at("block")),
                          .dynamic_shared_bytes = whole<std::uint32_t>(json.at("dynamic_shared_bytes")),
                          .carveout_percent = carveout.is_null() ? -1 : whole<std::uint8_t>(carveout),
                          .cooperative = json.at("cooperative"),
                          .cluster = read_sides(json.at("cluster"))},
                .resident_blocks = whole<std::uint16_t>(json.at("resident_blocks")),
                .cubin = whole<ChunkId>(json.at("cubin")),
                .parameters = whole<ChunkId>(json.at("parameters")),
                .memory = read_memory(json.at("memory"))};
  for (const Json& entry : json.at("variables")) {
    launch.variables.push_back({entry.at("symbol"), whole<std::uint64_t>(entry.at("address")),
                                whole<std::uint64_t>(entry.at("bytes"))});
  }
  if (launch.card.sm_count == 0 || launch.shape.carveout_percent > 100)
    throw InputError("its sm_count or carveout_percent is out of range");
  return launch;
}

Launch read_launch(const Json& json, const Journal& journal) {
  Launch launch = json.contains("repeats") ? read_repeat(json, journal) : read_stored_launch(json);
  launch.number = whole<unsigned>(json.at("number"));
  launch.command = read_command(json.value("command", Json::object()), journal);
  if (launch.command.kind != trace::CommandKind::Launch) throw InputError("its command is no launch");
  if (launch.number <= (journal.launches.empty() ? 0 : journal.launches.back().number))
    throw InputError("its launch is out of order");
  return launch;
}

void read_record(const Json& record, Journal& journal) {
  const std::string kind = record.at("record");
  if (kind == "process") {
    ++journal.processes;
  } else if (kind == "launch") {
    journal.launches.push_back(read_launch(record, journal));
  } else if (kind == "transfer") {
    journal.transfers.push_back({journal.launches.size(), read_command(record.at("command"), journal)});
    if (journal.transfers.back().command.kind == trace::CommandKind::Launch)
      throw InputError("its command is no copy or fill");
  } else if (kind == "miss") {
    journal.misses.push_back(
        {whole<unsigned>(record.at("number")), record.at("symbol"), record.at("reason")});
  } else if (kind == "stop") {
    journal.stopped_because = record.at("reason");
  } else if (kind == "end") {
    if (whole<std::size_t>(record.at("launches")) > journal.launches.size())
      throw InputError("it counts more launches than the lines before it hold");
    journal.has_ended = true;
  } else {
    throw InputError("'{:.40}' is no kind of record", kind);
  }
}

Json repeat_of(const Launch& launch) {
  Json moves = Json::array();
  for (const trace::Move& move : launch.moves)
    moves.push_back({{"address", move.from}, {"bytes", move.bytes}, {"by", move.by}});
  return {{"repeats", launch.repeats}, {"moves", moves}};
}

Json stored_part_of(const Launch& launch) {
  Json variables = Json::array(), memory = Json::array();
  for (const Variable& each : launch.variables)
    variables.push_back({{"symbol", each.symbol}, {"address", each.address}, {"bytes", each.bytes}});
  for (const Region& each : launch.memory) {
    memory.push_back(
        {{"address", each.address}, {"bytes", each.bytes}, {"before", each.before}, {"after", each.after}});
  }
  const trace::Launch& shape = launch.shape;
  return {{"symbol", launch.symbol},
          {"card", launch.card.gpu},
          {"sm_count", launch.card.sm_count},
          {"grid", sides(shape.grid)},
          {"block", sides(shape.block)},
          {"cluster", sides(shape.cluster)},
          {"dynamic_shared_bytes", shape.dynamic_shared_bytes},
          {"carveout_percent", shape.carveout_percent < 0 ? Json() : Json(shape.carveout_percent)},
          {"cooperative", shape.cooperative},
          {"resident_blocks", launch.resident_blocks},
          {"cubin", launch.cubin},
          {"parameters", launch.parameters},
          {"variables", variables},
          {"memory", memory}};
}

}  // namespace

std::filesystem::path journal_path(const std::filesystem::path& folder) { return folder / "launches"; }

void JournalWriter::create(const std::filesystem::path& folder) {
  Descriptor(journal_path(folder), O_WRONLY | O_CREAT | O_EXCL)
      .append(line_of({{"record", "warpsim capture"}, {"format_version", kFormatVersion}}));
}

JournalWriter::JournalWriter(const std::filesystem::path& folder)
    : file_(journal_path(folder), O_WRONLY | O_APPEND) {}

void JournalWriter::add_process() const { file_.append(line_of({{"record", "process"}})); }

void JournalWriter::add(const Launch& launch, StoreWriter* store) const {
  Json record{{"record", "launch"}, {"number", launch.number}};
  record.update(launch.repeats != 0 ? repeat_of(launch) : stored_part_of(launch));
  record["command"] = Json::parse(trace::encode(launch.command));
  add_if_room(line_of(record), store);
}

void JournalWriter::add(const trace::Command& transfer, StoreWriter* store) const {
  add_if_room(line_of({{"record", "transfer"}, {"command", Json::parse(trace::encode(transfer))}}), store);
}

void JournalWriter::add_if_room(const std::string& line, StoreWriter* store) const {
  if (file_.size() + line.size() > kMaxJournalBytes / 2)
    throw StoreFull("its list of launches would pass 512 MiB");
  if (store != nullptr) store->make_room(line.size());
  file_.append(line);
}

void JournalWriter::add(const Miss& miss) const {
  file_.append(line_of(
      {{"record", "miss"}, {"number", miss.number}, {"symbol", miss.symbol}, {"reason", miss.reason}}));
}

void JournalWriter::stop(const std::string& reason) const {
  file_.append(line_of({{"record", "stop"}, {"reason", reason}}));
}

void JournalWriter::end(std::size_t launches) const {
  file_.append(line_of({{"record", "end"}, {"launches", launches}}));
}

Journal read_journal(const std::filesystem::path& folder) {
  const std::string path = journal_path(folder), text = read_file(path, kMaxJournalBytes);
  Journal journal;
  std::string version;
  unsigned number = 1;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
    try {
      parse_line(trim(std::string_view(text).substr(start, end - start)), [&](const Json& record) {
        if (number > 1) return read_record(record, journal);
        version = record.at("format_version").dump();
      });
    } catch (const InputError& error) {
      throw InputError("{}:{}: the capture is damaged: {}", path, number, error.what());
    }
    if (number++ == 1 && version != "1") require_format_version("capture", version, kFormatVersion, path);
  }
  if (version.empty()) throw InputError("{}: the capture is cut off in its first line", path);
  return journal;
}

}  // namespace warpsim::capture
