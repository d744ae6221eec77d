#include "sim/trace/accel_sim/header.hpp"

#include "sim/isa/architectures.hpp"
#include "sim/support/demangle.hpp"
#include "sim/support/text.hpp"
#include "sim/trace/index.hpp"

namespace warpsim::trace::accel_sim {
namespace {

constexpr unsigned kOldestTracedArchitecture = 30;  // Accel-Sim reads traces from Kepler on

unsigned number_within(std::string_view key, std::string_view value, unsigned least, unsigned most) {
  const std::int64_t number = parse_integer(value).value_or(-1);
  if (number >= least && number <= most) return static_cast<unsigned>(number);
  throw InputError(
      "'{}' must be from {} to {}, not '{:.40}'; if the tracer wrote it wrongly, correct this line", key,
      least, most, value);
}

void set_header_key(Header& header, std::string_view key, std::string_view value) {
  if (key == "kernel name") {
    header.kernel.symbol = value;
    header.kernel.name = demangle(header.kernel.symbol);
  } else if (key == "grid dim") {
    header.launch.grid = parse_triple(value);
    check_size(header.launch);
  } else if (key == "block dim") {
    header.launch.block = parse_triple(value);
    check_size(header.launch);
  } else if (key == "shmem") {
    header.kernel.static_shared_bytes = number_within(key, value, 0, kWindowBytes);
  } else if (key == "nregs") {
    header.kernel.registers = std::max(1U, number_within(key, value, 0, 255));
  } else if (key == "binary version") {
    header.kernel.architecture =
        number_within(key, value, kOldestTracedArchitecture, isa::kNewestArchitecture);
  } else if (key == "cuda stream id") {
    header.stream = to_number<std::uint64_t>(value, 10, "a stream");
  } else if (key == "shmem base_addr") {
    header.shared_base = to_number<std::uint64_t>(value, 16, "an address");
  } else if (key == "local mem base_addr") {
    header.local_base = to_number<std::uint64_t>(value, 16, "an address");
  } else if (key == "nvbit version") {
    header.tracer = value;
  } else if (key == "accelsim tracer version") {
    header.version = to_number<unsigned>(value.substr(0, value.find('.')), 10, "a version");
    if (header.version < 3 || header.version > 6)
      throw InputError("tracer version {} is not supported, only versions 3 to 6", value);
  } else if (key == "enable lineinfo") {
    header.has_line_numbers = number_within(key, value, 0, 1) != 0;
  }
}

}  // namespace

Dim3 parse_triple(std::string_view text) {
  const auto parts = split(text, "(,)");
  if (parts.size() != 3) throw InputError("'{:.40}' is not three numbers", text);
  const auto part = [&](std::size_t i) {
    return to_number<std::uint32_t>(parts[i], 10, "a size or position");
  };
  return {part(0), part(1), part(2)};
}

Header read_header(LineReader& lines, std::string_view& next) {
  Header header{.kernel = {.derived_control = true}};
  std::vector<std::string> missing{
      "kernel name", "grid dim", "block dim", "shmem", "nregs", "binary version", "accelsim tracer version"};
  for (next = lines.next(); next.starts_with('-'); next = lines.next()) {
    const std::size_t equals = next.find('=');
    if (equals == std::string_view::npos) throw InputError("a header line must be '-key = value'");
    const std::string key = to_lower(trim(next.substr(1, equals - 1)));
    set_header_key(header, key, trim(next.substr(equals + 1)));
    std::erase(missing, key);
  }
  if (missing.empty()) return header;
  if (missing.size() == 1 && header.version == 0)
    throw InputError("the header names no tracer version, and only versions 3 to 6 are supported");
  throw InputError("the header lacks '-{} ='; is this a whole kernel trace of Accel-Sim's?", missing.front());
}

Header read_header(const std::filesystem::path& file) {
  if (to_lower(file.extension().string()) == ".tracez") {
    throw InputError(
        "{}: .tracez files are not supported; turn it into .traceg with the converter that comes with "
        "Accel-Sim 2.0, or have its tracer write .traceg",
        file.string());
  }
  LineReader lines(file);
  std::string_view next;
  return lines.locating_errors([&] { return read_header(lines, next); });
}

std::string header_text(const Header& header, unsigned id) {
  const auto triple = [](const Dim3& size) { return fmt::format("({},{},{})", size.x, size.y, size.z); };
  return fmt::format(
      "-kernel name = {}\n-kernel id = {}\n-grid dim = {}\n-block dim = {}\n-shmem = {}\n-nregs = {}\n"
      "-binary version = {}\n-cuda stream id = {}\n-shmem base_addr = {:#018x}\n"
      "-local mem base_addr = {:#018x}\n-nvbit version = {}\n-accelsim tracer version = 5\n"
      "-enable lineinfo = 0\n\n"
      "#traces format = PC mask destinations opcode sources width [mode addresses] immediate\n\n",
      header.kernel.symbol, id, triple(header.launch.grid), triple(header.launch.block),
      header.kernel.static_shared_bytes + header.launch.dynamic_shared_bytes, header.kernel.registers,
      header.kernel.architecture, header.stream, header.shared_base, header.local_base, header.tracer);
}

}  // namespace warpsim::trace::accel_sim
