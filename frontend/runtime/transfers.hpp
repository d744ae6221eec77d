// Checking and running copies and fills.
#pragma once

#include <optional>

#include "frontend/runtime/timeline.hpp"
#include "frontend/runtime/work.hpp"

namespace warpsim::runtime {

CopyWork make_copy(void* destination, const void* source, std::size_t bytes, cudaMemcpyKind kind);
CopyWork make_copy_2d(void* destination, std::size_t destination_pitch, const void* source,
                      std::size_t source_pitch, std::size_t width, std::size_t height, cudaMemcpyKind kind);
CopyWork make_copy_3d(const cudaMemcpy3DParms* parameters);
/// As above, but its two arrays may have texels of different sizes. The width counts those of the source.
CopyWork checked_copy(const CopyWork& copy);
bool suits_arrays(cudaMemcpyKind kind, bool reads_array, bool writes_array);
CopyWork make_copy_to_symbol(const void* symbol, const void* source, std::size_t bytes, std::size_t offset,
                             cudaMemcpyKind kind);
CopyWork make_copy_from_symbol(void* destination, const void* symbol, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind);
/// A copy of managed memory onto itself, whose kind says where its pages go.
CopyWork make_prefetch(const void* start, std::size_t bytes, bool to_device);
FillWork make_fill(const cudaMemsetParams* parameters);

/// Queues a copy, and waits for it where CUDA does. A synchronous call names no stream.
void submit_copy(const CopyWork& copy, std::optional<cudaStream_t> asynchronously_in = {});

/// Each moves the bytes and traces that as `command`, which says where it is queued. Returns its end.
Milestone run_copy(const CopyWork& copy, trace::Command command, const Milestone& start);
Milestone run_fill(const FillWork& fill, trace::Command command, const Milestone& start);

}  // namespace warpsim::runtime
