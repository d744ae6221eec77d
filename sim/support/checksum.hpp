#pragma once

#include <lzma.h>

#include <cstdint>
#include <string_view>

namespace warpsim {

/// CRC-64/XZ. Pass an earlier result as `so_far` to continue it.
inline std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far = 0) {
  return lzma_crc64(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), so_far);
}

}  // namespace warpsim
