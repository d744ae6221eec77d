#include "frontend/injection/launch_call.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "frontend/injection/driver.hpp"
#include "sim/trace/cache_preference.hpp"

namespace warpsim::injection {
namespace {

trace::Target current_card() {
  constexpr const char* kFailure = "its GPU is unknown";
  CUdevice device = 0;
  std::array<char, 256> name{};
  int sm_count = 0;
  check(driver().cuCtxGetDevice(&device), kFailure);
  check(driver().cuDeviceGetName(name.data(), name.size(), device), kFailure);
  check(driver().cuDeviceGetAttribute(&sm_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device), kFailure);
  return {name.data(), static_cast<unsigned>(sm_count)};
}

int attribute_of(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  check(driver().cuFuncGetAttribute(&value, which, function), "its attributes are unknown");
  return value;
}

void set_cluster(trace::Launch& shape, const trace::Dim3& size) {
  if (size.count() != 0) shape.cluster = size;
}

std::string_view buffer_in(void** extra) {
  const char* start = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) start = static_cast<const char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const std::size_t*>(extra[1]);
  }
  if (start == nullptr) throw InputError("it was launched without its parameters");
  return {start, size};
}

}  // namespace

bool LaunchCall::may_overlap_previous() const {
  return std::ranges::any_of(attributes, [](const CUlaunchAttribute& attribute) {
    return attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION &&
           attribute.value.programmaticStreamSerializationAllowed != 0;
  });
}

void describe(const LaunchCall& call, CUfunction function, CUfunc_cache preference, capture::Launch& launch) {
  trace::Launch& shape = launch.shape = call.shape;
  const auto side = [&](CUfunction_attribute which) {
    return static_cast<unsigned>(attribute_of(function, which));
  };
  set_cluster(
      shape, {side(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH), side(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
              side(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)});
  CUfunc_cache contexts_preference = CU_FUNC_CACHE_PREFER_NONE;
  check(driver().cuCtxGetCacheConfig(&contexts_preference), "its cache preference is unknown");
  shape.carveout_percent =
      trace::preferred_carveout(attribute_of(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT),
                                {preference, contexts_preference});
  for (const CUlaunchAttribute& attribute : call.attributes) {
    const CUlaunchAttributeValue& value = attribute.value;
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      set_cluster(shape, {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z});
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) shape.cooperative = value.cooperative != 0;
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
      shape.carveout_percent = static_cast<int>(value.sharedMemCarveout);
  }

  launch.card = current_card();
  int blocks_per_sm = 0;
  check(driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
            &blocks_per_sm, function, static_cast<int>(shape.block.count()), shape.dynamic_shared_bytes),
        "its occupancy is unknown");
  launch.resident_blocks = std::max(blocks_per_sm, 1) * launch.card.sm_count;
}

std::string pack_parameters(const LaunchCall& call, const isa::Cubin& cubin, const std::string& symbol) {
  const std::optional<std::uint32_t> kernel = cubin.find_kernel(symbol);
  if (!kernel) throw InputError("its module does not hold it");
  const std::vector<isa::Cubin::Parameter> layout = cubin.attributes(*kernel).parameters;
  if (layout.empty()) return {};
  std::string bytes(layout.back().offset + layout.back().size, '\0');
  if (call.arguments != nullptr) {
    for (std::size_t i = 0; i < layout.size(); ++i)
      std::memcpy(&bytes[layout[i].offset], call.arguments[i], layout[i].size);
  } else {
    // A first parameter that is aligned to more than the bank's start comes after padding.
    const std::string_view buffer = buffer_in(call.extra).substr(0, bytes.size());
    const std::size_t padding = layout.front().offset;
    buffer.copy(&bytes[buffer.size() + padding <= bytes.size() ? padding : 0], buffer.size());
  }
  return bytes;
}

}  // namespace warpsim::injection
