#include "sim/capture/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "sim/support/error.hpp"

namespace warpsim::capture {

Descriptor::Descriptor(std::filesystem::path path, int flags)
    : path_(std::move(path)),
      number_(open(path_.c_str(), flags | O_CLOEXEC | O_NONBLOCK, S_IRUSR | S_IWUSR)) {
  if (number_ < 0) fail("open");
}

Descriptor::~Descriptor() { close(number_); }

std::uint64_t Descriptor::size() const {
  struct stat status{};
  if (fstat(number_, &status) != 0) fail("read");
  return status.st_size;
}

std::uint64_t Descriptor::free_disk_bytes() const {
  struct statvfs disk{};
  if (fstatvfs(number_, &disk) != 0) fail("write");
  return std::uint64_t{disk.f_bavail} * disk.f_frsize;
}

void Descriptor::append(std::string_view bytes) const {
  const ssize_t written = write(number_, bytes.data(), bytes.size());
  if (written < 0) fail("write");
  if (static_cast<std::size_t>(written) == bytes.size()) return;
  if (ftruncate(number_, static_cast<off_t>(size()) - written) == 0) errno = ENOSPC;
  fail("write");
}

std::string Descriptor::read(std::uint64_t offset, std::uint64_t size) const {
  std::string bytes(size, '\0');
  errno = EIO;
  if (pread(number_, bytes.data(), size, static_cast<off_t>(offset)) != static_cast<ssize_t>(size))
    fail("read");
  return bytes;
}

void Descriptor::fail(std::string_view verb) const {
  throw InputError("{}: cannot {} it: {}", path_.string(), verb, std::strerror(errno));
}

}  // namespace warpsim::capture
