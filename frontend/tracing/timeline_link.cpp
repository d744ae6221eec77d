#include "frontend/tracing/timeline_link.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>
#include <span>
#include <system_error>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"

// There may be millions of readings, so they travel as plain bytes.
template <>
struct nlohmann::adl_serializer<warpsim::trace::ClockReadings> {
  static void to_json(json& value, const warpsim::trace::ClockReadings& readings) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(readings.data());
    value = json::binary({bytes, bytes + std::span(readings).size_bytes()});
  }

  static void from_json(const json& value, warpsim::trace::ClockReadings& readings) {
    const auto& bytes = value.get_binary();
    readings.resize(bytes.size() / sizeof(warpsim::trace::ClockReading));
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(readings.data()));
  }
};

namespace warpsim::tracing {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeQuestion::Command, encoded, launch_chunk, reads_clock, waited_at,
                                   submitted_at)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeQuestion, kernels, commands, awaited, waited_at, ends_of, readings_of,
                                   is_trial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimeAnswer, error, host_seconds, end_seconds, readings)

namespace {

void put_message(const std::filesystem::path& file, const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  write_file(file, bytes);
}

nlohmann::json take_message(const std::filesystem::path& file) {
  const std::string bytes = read_file(file, ~std::uintmax_t{0});
  std::filesystem::remove(file);
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace

Doorbell::Doorbell(const std::filesystem::path& path)
    : descriptor_(mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0 || errno == EEXIST
                      ? open(path.c_str(), O_RDWR | O_CLOEXEC)
                      : -1) {
  if (descriptor_ < 0)
    throw InputError("{}: cannot make a pipe there: {}", path.string(), std::strerror(errno));
}

Doorbell::~Doorbell() { close(descriptor_); }

void Doorbell::ring(std::uint32_t number) const {
  if (TEMP_FAILURE_RETRY(write(descriptor_, &number, sizeof number)) < 0)
    throw std::system_error(errno, std::generic_category());
}

std::uint32_t Doorbell::await() const {
  std::uint32_t number = 0;
  if (TEMP_FAILURE_RETRY(read(descriptor_, &number, sizeof number)) < 0)
    throw std::system_error(errno, std::generic_category());
  return number;
}

TimeAnswer ask(const Workspace& workspace, const ProcessFolder& process, const TimeQuestion& question) {
  const Doorbell answered(process.path() / "answered");
  leave_question(process, question);
  Doorbell(workspace.doorbell()).ring(process.number());
  answered.await();
  auto answer = take_message(process.path() / "answer").get<TimeAnswer>();
  if (!answer.error.empty()) throw InputError("{}", answer.error);
  return answer;
}

void leave_question(const ProcessFolder& process, const TimeQuestion& question) {
  put_message(process.path() / "question", question);
}

std::optional<TimeQuestion> take_question(const ProcessFolder& process) {
  if (!std::filesystem::exists(process.path() / "question")) return std::nullopt;
  return take_message(process.path() / "question").get<TimeQuestion>();
}

void leave_answer(const ProcessFolder& process, const TimeAnswer& answer) {
  const Doorbell answered(process.path() / "answered");
  try {
    put_message(process.path() / "answer", answer);
  } catch (...) {
    answered.ring(0);  // the process finds no answer, and ends
    throw;
  }
  answered.ring(0);
}

}  // namespace warpsim::tracing
