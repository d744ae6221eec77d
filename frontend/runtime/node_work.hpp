// The work that the parameters of a graph's node describe.
#pragma once

#include "frontend/runtime/work.hpp"

namespace warpsim::runtime {

KernelWork make_kernel_node(const cudaKernelNodeParams* parameters);
HostWork make_host_node(const cudaHostNodeParams* parameters);
ChildWork make_child_node(cudaGraph_t graph);
RecordWork make_record_node(cudaEvent_t event);
WaitWork make_wait_node(cudaEvent_t event);
/// Sets `address` to that of the allocation.
AllocateWork make_allocate_node(std::size_t size, void*& address);
FreeWork make_free_node(void* address);
/// Any of them, or a copy, fill or empty node. Throws InputError for a type that is not supported.
Work make_node(cudaGraphNodeParams* parameters);

cudaGraphNodeType node_type(const Work& work);

}  // namespace warpsim::runtime
