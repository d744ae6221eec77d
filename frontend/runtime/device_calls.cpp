#include "frontend/runtime/device_calls.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "frontend/runtime/api.hpp"
#include "frontend/runtime/conditionals.hpp"
#include "frontend/runtime/context.hpp"
#include "frontend/runtime/kernels.hpp"
#include "frontend/runtime/rejections.hpp"
#include "sim/emulator/memory.hpp"

namespace warpsim::runtime {
namespace {

using emulator::RuntimeCall;

constexpr int kDeviceRuntimeVersion = 6000;  // as an H200 gives it under CUDA 13

/// The addresses in which kernels write their children's parameters.
emulator::AddressRanges& parameter_buffers() {
  constexpr std::uint64_t kBytes = 256 << 20, kAlignment = 64;
  static auto& ranges = *new emulator::AddressRanges(
      context().device.allocate(kBytes, emulator::Region::Driver), kBytes, kAlignment);
  return ranges;
}

/// The answer to one of the host's queries.
template <class Answer, class... Parameters, class... Arguments>
Answer ask_host(cudaError_t (*query)(Answer*, Parameters...), Arguments... arguments) {
  Answer answer{};
  ask_for_kernel([&] { check(query(&answer, arguments...)); });
  return answer;
}

}  // namespace

/// One thread's call. Each function takes its arguments in the order of the call's declaration.
class DeviceCalls::Call {
 public:
  Call(DeviceCalls& grid, bool per_thread, emulator::Caller& caller)
      : grid_(grid), streams_(grid.streams_), per_thread_(per_thread), caller_(caller) {}

  /// Its result, or nothing if it is not supported. Throws CudaError.
  std::optional<std::uint64_t> run(RuntimeCall call) {
    using enum RuntimeCall;
    switch (call) {
      case GetLastError:
      case PeekAtLastError: return last_device_error(call == GetLastError);
      case GetParameterBuffer:
        take<std::size_t>();  // the alignment, which is always enough
        return make_buffer({take<std::size_t>()});
      case GetParameterBufferV2: {
        const Shape shape = take_shape(take<Address>());
        return make_buffer({parameter_bytes(kernel_at(shape.kernel)), shape});
      }
      case LaunchDevice: {
        const auto kernel = take<Address>(), buffer = take<Address>();
        launch(buffer, take_shape(kernel));
        break;
      }
      case LaunchDeviceV2: launch(take<Address>(), std::nullopt); break;
      case StreamDestroy: streams_.destroy_stream(take<Address>()); break;
      case EventDestroy: streams_.destroy_event(take<Address>()); break;
      case StreamWaitEvent: {
        const DeviceStreams::Stream stream = take_stream();
        streams_.wait(stream, take<Address>());
        break;
      }
      case EventRecord:
      case EventRecordWithFlags: {
        const auto event = take<Address>();
        streams_.record(event, take_stream());
        break;
      }
      case Free: require(caller_.release(take<Address>())); break;
      case Memcpy:
      case Memcpy2D: copy(take_rows(call == Memcpy2D)); break;
      case Memcpy3D: copy(caller_.load<cudaMemcpy3DParms>(take<Address>())); break;
      case Memset:
      case Memset2D:
      case Memset3D: fill(call); break;
      case SetConditional: set_conditional(take<cudaGraphConditionalHandle>()); break;
      default:
        if (!answer(call, take<Address>())) return std::nullopt;
    }
    return cudaSuccess;
  }

 private:
  template <class T>
  T take() {
    return caller_.argument<T>();
  }
  DeviceStreams::Stream take_stream() {
    return streams_.named(take<Address>(), per_thread_, caller_.place());
  }
  Shape take_shape(Address kernel) { return {kernel, take<dim3>(), take<dim3>(), take<unsigned>()}; }

  /// The calls whose first argument takes their answer.
  bool answer(RuntimeCall call, Address place) {
    using enum RuntimeCall;
    const auto give = [&](const auto& value) {
      require(place != 0);
      caller_.store(place, value);
    };
    switch (call) {
      case GetDevice: give(ask_host(cudaGetDevice)); break;
      case GetDeviceCount: give(ask_host(cudaGetDeviceCount)); break;
      case GetVersion: give(kDeviceRuntimeVersion); break;
      case GetCacheConfig: give(ask_host(cudaDeviceGetCacheConfig)); break;
      case GetSharedMemConfig: give(cudaSharedMemBankSizeFourByte); break;
      case GetLimit: give(ask_host(cudaDeviceGetLimit, take<cudaLimit>())); break;
      case GetAttribute: {
        const auto attribute = take<cudaDeviceAttr>();
        give(ask_host(cudaDeviceGetAttribute, attribute, take<int>()));
        break;
      }
      case FuncGetAttributes: {
        // The rest of the structure differs between releases, and is not filled in on a GPU either.
        const cudaFuncAttributes all = ask_host(cudaFuncGetAttributes, kernel_at(take<Address>()));
        caller_.write(place,
                      std::as_bytes(std::span(&all, 1)).first(offsetof(cudaFuncAttributes, cacheModeCA)),
                      sizeof(int));
        break;
      }
      case Occupancy:
      case OccupancyWithFlags: {
        const void* kernel = kernel_at(take<Address>());
        const int threads = take<int>();
        give(ask_host(cudaOccupancyMaxActiveBlocksPerMultiprocessor, kernel, threads, take<std::size_t>()));
        break;
      }
      case StreamCreate:
        require(take<unsigned>() <= cudaStreamNonBlocking);
        give(streams_.create_stream());
        break;
      case EventCreate:
        require(take<unsigned>() == cudaEventDisableTiming);
        give(streams_.create_event());
        break;
      case Malloc: {
        const auto bytes = take<std::size_t>();
        require(bytes != 0);
        const Address piece = caller_.allocate(bytes);
        give(piece);
        require(piece != 0, cudaErrorMemoryAllocation);
        break;
      }
      default: return false;
    }
    return true;
  }

  cudaError_t last_device_error(bool clears) {
    const auto found = grid_.last_errors_.find(caller_.place());
    if (found == grid_.last_errors_.end()) return cudaSuccess;
    acknowledge_rejected_launch();
    const cudaError_t error = found->second;
    if (clears) grid_.last_errors_.erase(found);
    return error;
  }

  const void* kernel_at(Address handle) const { return context().modules.kernel_at(grid_.library_, handle); }

  static std::uint64_t parameter_bytes(const void* kernel) {
    const std::vector<emulator::Parameter>& layout = context().modules.function(kernel).info.parameters;
    return layout.empty() ? 0 : layout.back().offset + layout.back().size;
  }

  Address make_buffer(const Buffer& buffer) {
    const Address address = parameter_buffers().take(buffer.bytes);
    require(address != 0, cudaErrorMemoryAllocation);
    grid_.buffers_[address] = buffer;
    return address;
  }

  void launch(Address address, const std::optional<Shape>& given) {
    // A kernel without parameters needs no buffer.
    Buffer buffer;
    if (const auto made = grid_.buffers_.extract(address)) {
      buffer = made.mapped();
      parameter_buffers().give_back(address, buffer.bytes);
    }
    const Shape shape = given.value_or(buffer.shape);
    const void* kernel = kernel_at(shape.kernel);
    require(parameter_bytes(kernel) <= buffer.bytes);
    std::vector<void*> arguments;
    for (const emulator::Parameter& parameter : context().modules.function(kernel).info.parameters)
      arguments.push_back(context().device.host_view(address + parameter.offset, parameter.size));
    KernelWork work;
    try {
      work = make_kernel_work(kernel, shape.grid, shape.block, arguments.data(), shape.shared_bytes);
    } catch (const CudaError&) {
      throw CudaError{cudaErrorInvalidConfiguration};
    }
    grid_.parameters_.resize(std::max<std::size_t>(grid_.parameters_.size(), grid_.requests() + 1));
    SharedParameters& parameters = grid_.parameters_[grid_.requests()];
    if (!parameters) parameters = std::make_shared<std::vector<std::byte>>();
    *parameters = std::move(work.parameters);
    submit({GridWork{kernel, work.launch, parameters}});
  }

  cudaMemcpy3DParms take_rows(bool is_pitched) {
    const auto take_array = [&] {
      return cudaPitchedPtr{to_pointer(take<Address>()), is_pitched ? take<std::size_t>() : 0};
    };
    const cudaPitchedPtr destination = take_array(), source = take_array();
    return {.srcPtr = source,
            .dstPtr = destination,
            .extent = take_extent(is_pitched),
            .kind = take<cudaMemcpyKind>()};
  }

  cudaExtent take_extent(bool has_height) {
    return {take<std::size_t>(), has_height ? take<std::size_t>() : 1, 1};
  }

  void copy(const cudaMemcpy3DParms& box) {
    require(box.kind == cudaMemcpyDeviceToDevice || box.kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    require(box.srcArray == nullptr && box.dstArray == nullptr);
    transfer({box});
  }

  void fill(RuntimeCall call) {
    const bool is_3d = call == RuntimeCall::Memset3D, is_2d = call == RuntimeCall::Memset2D;
    const cudaPitchedPtr array =
        is_3d ? take<cudaPitchedPtr>()
              : cudaPitchedPtr{to_pointer(take<Address>()), is_2d ? take<std::size_t>() : 0};
    const int value = take<int>();
    transfer({{.dstPtr = array, .extent = is_3d ? take<cudaExtent>() : take_extent(is_2d)}, value});
  }

  void transfer(const DeviceTransfer& work) {
    const cudaExtent& extent = work.box.extent;
    if (extent.width != 0 && extent.height != 0 && extent.depth != 0) submit({work});
  }

  // Whether other launches still count as pending depends on timing, so they are taken to have ended.
  void submit(DeviceRequest request) {
    const DeviceStreams::Stream stream = take_stream();
    const std::size_t limit = ask_host(cudaDeviceGetLimit, cudaLimitDevRuntimePendingLaunchCount);
    if (grid_.waiting_ + streams_.tail_launches() >= limit) {
      report_rejected_launch(
          fmt::format("a kernel cannot launch another while {} launches from the device are pending; "
                      "cudaLimitDevRuntimePendingLaunchCount raises that limit",
                      limit));
      throw CudaError{cudaErrorLaunchPendingCountExceeded};
    }
    streams_.submit(std::move(request), stream);
  }

  void set_conditional(cudaGraphConditionalHandle handle) {
    Condition* condition = find_condition(handle);
    if (condition == nullptr)
      caller_.fault(fmt::format("cudaGraphSetConditional() of {:#x}, which is no handle", handle));
    condition->set(take<unsigned>());
  }

  DeviceCalls& grid_;
  DeviceStreams& streams_;
  bool per_thread_;
  emulator::Caller& caller_;
};

void DeviceCalls::restart() {
  for (const auto& [address, buffer] : std::exchange(buffers_, {}))
    parameter_buffers().give_back(address, buffer.bytes);
  streams_ = {};
  last_errors_.clear();
}

bool DeviceCalls::call(RuntimeCall call, bool per_thread, emulator::Caller& caller) {
  try {
    const std::optional<std::uint64_t> result = Call(*this, per_thread, caller).run(call);
    if (result) caller.set_result(*result);
    return result.has_value();
  } catch (const CudaError& error) {
    last_errors_[caller.place()] = error.code;
    const bool gives_buffer =
        call == RuntimeCall::GetParameterBuffer || call == RuntimeCall::GetParameterBufferV2;
    caller.set_result(gives_buffer ? 0 : error.code);
    return true;
  }
}

}  // namespace warpsim::runtime
