#include "sim/trace/line_reader.hpp"

#include <cerrno>
#include <cstring>

#include "sim/support/byte_order_mark.hpp"
#include "sim/support/interrupt.hpp"

namespace warpsim::trace {
namespace {

constexpr std::size_t kReadBytes = 64 << 10;
constexpr std::uint64_t kXzMemoryLimit = 256 << 20;  // xz -9 needs 65 MiB
constexpr unsigned char kXzFirstByte = 0xfd;

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

}  // namespace

LineReader::LineReader(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
  if (!file_) throw InputError("{}: cannot read it: {}", path.string(), std::strerror(errno));
  is_xz_ = file_.peek() == kXzFirstByte;
  if (is_xz_ && lzma_stream_decoder(&xz_, kXzMemoryLimit, LZMA_CONCATENATED) != LZMA_OK)
    throw std::bad_alloc();
}

std::string_view LineReader::next() {
  for (;;) {
    std::size_t end = unread_.find('\n');
    while (end == std::string_view::npos && refill()) end = unread_.find('\n');
    if (unread_.empty()) return {};
    std::string_view line = unread_.substr(0, end);
    unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
    if (++number_ == 1) {
      line = without_byte_order_mark(line);
      if (line.find('\0') != std::string_view::npos) throw InputError("this is not ASCII or UTF-8 text");
      if (!line.empty() && line.find('\r') < line.size() - 1)
        throw InputError("lines must end in LF or CRLF, not CR");
    }
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
    if (!line.empty()) return line;
  }
}

bool LineReader::refill() {
  throw_if_interrupted();
  const std::size_t kept = unread_.size();
  if (kept > kMaxLineBytes)
    throw InputError("a line is over the limit of 1 MiB; lines must end in LF or CRLF");
  if (kept != 0) std::memmove(buffer_.data(), unread_.data(), kept);
  if (buffer_.size() < kept + kReadBytes) buffer_.resize(kept + kReadBytes);
  const std::size_t size =
      is_xz_ ? read_xz(&buffer_[kept], kReadBytes) : read_plain(&buffer_[kept], kReadBytes);
  unread_ = {buffer_.data(), kept + size};
  return size != 0;
}

std::size_t LineReader::read_plain(char* to, std::size_t size) {
  if (file_.read(to, static_cast<std::streamsize>(size)).bad())
    throw InputError("cannot read it: {}", std::strerror(errno));
  return static_cast<std::size_t>(file_.gcount());
}

std::size_t LineReader::read_xz(char* to, std::size_t size) {
  packed_.resize(kReadBytes);
  xz_.next_out = reinterpret_cast<std::uint8_t*>(to);
  xz_.avail_out = size;
  while (xz_.avail_out == size && !xz_ended_) {
    if (xz_.avail_in == 0) {
      xz_.avail_in = read_plain(packed_.data(), packed_.size());
      xz_.next_in = reinterpret_cast<const std::uint8_t*>(packed_.data());
    }
    const lzma_ret result = lzma_code(&xz_, file_.eof() ? LZMA_FINISH : LZMA_RUN);
    xz_ended_ = result == LZMA_STREAM_END;
    if (result == LZMA_MEMLIMIT_ERROR) throw InputError("its xz stream needs over 256 MiB; unpack it first");
    if (result != LZMA_OK && !xz_ended_)
      throw InputError("its xz stream is {}", result == LZMA_BUF_ERROR ? "cut off" : "damaged");
  }
  return size - xz_.avail_out;
}

std::string first_line(const std::filesystem::path& path) {
  // A pipe would lose what is read here.
  if (!std::filesystem::is_regular_file(path)) return {};
  try {
    return std::string(LineReader(path).next());
  } catch (const InputError&) {
    return {};  // whoever reads it says why
  }
}

}  // namespace warpsim::trace
