#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace warpsim::capture {

/// An unbuffered file, so that what was written outlasts a killed process. A new one is its owner's alone.
class Descriptor {
 public:
  /// `flags` are those of open(2). All members throw InputError.
  Descriptor(std::filesystem::path path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const;
  std::uint64_t free_disk_bytes() const;
  /// Adds all of `bytes` to the file, or none.
  void append(std::string_view bytes) const;
  std::string read(std::uint64_t offset, std::uint64_t size) const;

 private:
  [[noreturn]] void fail(std::string_view verb) const;

  std::filesystem::path path_;
  int number_;
};

}  // namespace warpsim::capture
