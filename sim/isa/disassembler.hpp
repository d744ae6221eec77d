// Decoding a cubin's code through nvdisasm's text.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/isa/cubin.hpp"

namespace warpsim::isa {

struct ListedInstruction {
  std::string text;  // without the label or symbol that it names, which belongs at `reference_at`
  std::size_t reference_at = std::string::npos;
  std::optional<std::uint32_t> target;  // the label's byte offset, if it lies in the same section
  std::uint32_t file = 0, line = 0;     // line 0 if unknown

  /// The text as parse_instruction reads it, with `reference` for the label or symbol.
  std::string with(std::uint64_t reference) const;
};

struct Listing {
  std::vector<std::string> files;
  std::map<std::string, std::vector<ListedInstruction>, std::less<>> sections;

  /// Adds the sections in the output of `nvdisasm -c -gi` that are not yet here.
  void read(std::string_view text);
};

/// Runs nvdisasm as seldom as pays: starting it costs as much as decoding some 15,000 instructions.
class Disassembler {
 public:
  Disassembler(const Cubin& cubin, std::filesystem::path nvdisasm)
      : cubin_(&cubin), nvdisasm_(std::move(nvdisasm)) {}

  /// One entry for every 16 bytes of a code section. Throws InputError.
  const std::vector<ListedInstruction>& section(std::uint32_t index);
  const std::string& file(std::uint32_t index) const { return listing_.files[index]; }

 private:
  void run(std::uint32_t section);

  const Cubin* cubin_;
  std::filesystem::path nvdisasm_;
  Listing listing_;
  unsigned runs_ = 0;
};

}  // namespace warpsim::isa
