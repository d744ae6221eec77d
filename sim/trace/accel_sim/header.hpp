// The lines at the top of one of Accel-Sim's kernel files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "sim/trace/line_reader.hpp"
#include "sim/trace/program.hpp"

namespace warpsim::trace::accel_sim {

struct Header {
  Kernel kernel;  // without code
  Launch launch;
  std::uint64_t stream = 0;
  std::uint64_t shared_base = 0, local_base = 0;  // of their windows among generic addresses; 0 if unknown
  unsigned version = 0;                           // of the tracer
  bool has_line_numbers = false;
  std::string tracer;  // NVBit's version, or kOurTracer
};

inline constexpr std::string_view kOurTracer = "warpsim";
inline constexpr std::uint64_t kWindowBytes = 1 << 24;

/// Reads the header and the line after it, which it returns in `next`.
Header read_header(LineReader& lines, std::string_view& next);
/// Throws InputError, naming the file and the line.
Header read_header(const std::filesystem::path& file);

/// In tracer version 5, with the legend that ends it. `id` numbers the launch.
std::string header_text(const Header& header, unsigned id);

/// "1,2,3" or "(1,2,3)".
Dim3 parse_triple(std::string_view text);

}  // namespace warpsim::trace::accel_sim
