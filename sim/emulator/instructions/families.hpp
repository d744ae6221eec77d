// Each family decodes the opcodes that are its own, and gives null for the others.
#pragma once

#include "sim/emulator/decoder.hpp"

namespace warpsim::emulator {

Handler decode_integer(Decoder& in);
Handler decode_logic(Decoder& in);
Handler decode_packed_integer(Decoder& in);
Handler decode_float(Decoder& in);
Handler decode_half(Decoder& in);
Handler decode_special(Decoder& in);
Handler decode_convert(Decoder& in);
Handler decode_move(Decoder& in);
Handler decode_exchange(Decoder& in);
Handler decode_memory(Decoder& in);
Handler decode_atomic(Decoder& in);
Handler decode_texture(Decoder& in);
Handler decode_surface(Decoder& in);
/// It takes some forms of MOV and BMOV, so it goes before their families.
Handler decode_quad(Decoder& in);
Handler decode_async(Decoder& in);
Handler decode_tma(Decoder& in);
Handler decode_warpgroup(Decoder& in);
Handler decode_matrix(Decoder& in);
Handler decode_control(Decoder& in);
Handler decode_barrier(Decoder& in);

/// For instructions that only order or delay others.
inline void do_nothing(Warp&, const Operation&, LaneMask) {}

}  // namespace warpsim::emulator
