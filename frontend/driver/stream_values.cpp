// Streams that write a word of memory, or wait until one has a value.
#include <cstring>
#include <type_traits>

#include "frontend/driver/call.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/stream.hpp"

using namespace warpsim;
using namespace warpsim::driver;

namespace {

template <class Word>
CUresult wait_for_value(CUstream stream, CUdeviceptr address, Word value, unsigned flags) {
  return driver_call([&] {
    const runtime::Place place = runtime::context().memory.place(address, sizeof(Word));
    const unsigned test = flags & ~CU_STREAM_WAIT_VALUE_FLUSH;
    require(address % sizeof(Word) == 0 && place.kind != runtime::MemoryKind::Pageable &&
            test <= CU_STREAM_WAIT_VALUE_NOR);
    runtime::Stream::named(stream).wait_until([=] {
      Word found = 0;
      std::memcpy(&found, place.bytes, sizeof found);
      switch (test) {
        case CU_STREAM_WAIT_VALUE_GEQ: return static_cast<std::make_signed_t<Word>>(found - value) >= 0;
        case CU_STREAM_WAIT_VALUE_EQ: return found == value;
        case CU_STREAM_WAIT_VALUE_AND: return (found & value) != 0;
        default: return static_cast<Word>(~(found | value)) != 0;
      }
    });
  });
}

}  // namespace

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags) {
  return wait_for_value(stream, address, value, flags);
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags) {
  return wait_for_value(stream, address, value, flags);
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned /*flags*/) {
  return cuMemsetD32Async(address, value, 1, stream);
}

// In one call, so that nothing that waits sees only half of it.
CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned /*flags*/) {
  return driver_call([&] {
    require(address % sizeof value == 0);
    for (const unsigned half : {0, 1})
      check(static_cast<cudaError_t>(
          cuMemsetD32Async(address + half * sizeof(cuuint32_t), value >> (32 * half), 1, stream)));
  });
}
