// Barriers in shared memory. Compiled code initialises them itself, so their layouts are the hardware's.
#pragma once

#include "sim/emulator/decoder.hpp"

namespace warpsim::emulator {

/// ATOMS.ARRIVE, of sm_80 and sm_89.
Handler decode_ampere_arrival(Decoder& in);
/// ARRIVES, which follows the warp's asynchronous copies.
Handler decode_copy_arrival(Decoder& in);
/// SYNCS, of sm_90.
Handler decode_syncs(Decoder& in);

/// Tells an sm_90 mbarrier that some of the bytes which it expects have come.
void complete_transaction(Warp& warp, unsigned lane, u64 address, u32 bytes);

}  // namespace warpsim::emulator
