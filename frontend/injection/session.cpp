#include "frontend/injection/session.hpp"

#include "frontend/injection/driver.hpp"
#include "frontend/injection/snapshot.hpp"
#include "frontend/nvtx/ranges.hpp"
#include "sim/support/cores.hpp"
#include "sim/support/demangle.hpp"

namespace warpsim::injection {

Session::Session(capture::Settings settings)
    : is_profiling(settings.from_start),
      settings_(std::move(settings)),
      filter_(trace::launch_filter(settings_.kernel)),
      journal_(settings_.folder) {
  journal_.add_process();
}

template <class Step>
void Session::attempt(Call& call, Step step) {
  try {
    return step();
  } catch (const capture::StoreFull& error) {
    stop(error.what());
  } catch (const InputError& error) {
    report({call.launch->number, call.launch->symbol, error.what()});
  }
  call.launch.reset();
}

void Session::before_launch(const LaunchCall& request, Call& call) {
  if (!is_watching(request.stream)) return;
  // Held until the launch has been emulated. Launches are thus stored in the order of their numbers, and the
  // wait for a turn does not count another launch's emulation, which may take long but always ends.
  const std::scoped_lock lock(choosing_);
  const unsigned number = ++launches_;
  const std::string symbol = is_profiling ? symbol_of(request.handle) : "";
  if (!is_chosen(number, symbol)) return share_gpu(call);
  call.launch = std::make_unique<capture::Launch>(capture::Launch{.number = number, .symbol = symbol});
  // By the system's clock, since ThreadSanitizer does not know the wait by the steady one.
  const auto deadline = std::chrono::system_clock::now() + std::chrono::seconds(kPatienceSeconds);
  call.sole_turn = std::unique_lock(turns_, deadline);
  attempt(call, [&] { begin(request, call); });
}

void Session::begin(const LaunchCall& request, Call& call) {
  if (!call.sole_turn) throw InputError("another thread's call did not end in {} s", kPatienceSeconds);
  // Waiting for the GPU would spoil the recording.
  if (graphs_being_recorded > 0) throw InputError("it ran while a CUDA Graph was being recorded");
  claim_store();
  wait_until_idle();

  capture::Launch& launch = *call.launch;
  const LoadedKernel kernel = modules.load(request.handle, launch.symbol);
  const std::string parameters = pack_parameters(request, *kernel.module->cubin, launch.symbol);
  describe(request, kernel.function, cache_preferences.of(kernel.function, launch.symbol), launch);
  Module& module = *kernel.module;
  if (!module.stored_image) module.stored_image = store_->add(module.image);
  launch.cubin = *module.stored_image;
  launch.variables = module.variables;
  if (call.placement.stream == nullptr) {
    order([&](Streams& streams) { call.placement.stream = &streams.named(request.stream); });
    if (request.may_overlap_previous()) call.placement.stage = trace::Stage::Triggered;
  }

  std::vector<Range> memory = allocations.in_reach(parameters, launch.variables);
  if (!settings_.all_memory) {
    if (!prober_) prober_.emplace(launch.card, settings_.nvdisasm, usable_cores(), settings_.reuse);
    memory = prober_->examine(launch, {*module.cubin, parameters, memory, gpu_reader()});
  }
  if (launch.repeats == 0) launch.parameters = store_->add(parameters);
  launch.memory = store_before(*store_, memory);
}

void Session::after_launch(Call& call, CUresult result) {
  if (!call.launch) return;
  attempt(call, [&] {
    check(result, "the driver refused it");
    wait_until_idle();
    store_after(*store_, call.launch->memory);
    const std::scoped_lock lock(ordering_);
    place(call.launch->command, call.placement);
    journal_.add(*call.launch, store_.get());
    if (prober_) prober_->keep_latest();
  });
}

void Session::place(trace::Command& command, const Placement& placement) {
  command.ranges = nvtx::open_ranges();
  command.graph_launch = placement.graph_launch;
  streams_.add(command, *placement.stream, placement.stage);
}

bool Session::keeps_transfers() const {
  return is_profiling && !has_stopped_ && !filter_ && matches_ >= settings_.skip &&
         matches_ - settings_.skip < settings_.count;
}

void Session::add_transfer(std::optional<trace::Command> command, const Placement& placement) {
  if (!command || !keeps_transfers()) return;
  const std::scoped_lock lock(ordering_);
  place(*command, placement);
  if (!store_) return early_transfers_.push_back(*command);
  try {
    journal_.add(*command, store_.get());
  } catch (const capture::StoreFull& error) {
    stop(error.what());
  }
}

void Session::leave_out(std::string_view call) {
  if (keeps_transfers()) report({0, std::string(call), "the timeline lacks its copies"});
}

bool Session::may_choose_any(const std::vector<std::string>& symbols) const {
  if (matches_ >= settings_.skip && matches_ - settings_.skip >= settings_.count) return false;
  unsigned number = launches_;
  return std::ranges::any_of(symbols,
                             [&](const std::string& symbol) { return passes_filter(++number, symbol); });
}

void Session::pass_over(const std::vector<std::string>& symbols, const std::string& reason) {
  for (const std::string& symbol : symbols) {
    const unsigned number = ++launches_;
    if (is_chosen(number, symbol)) report({number, symbol, reason});
  }
}

void Session::stop(const std::string& reason) {
  if (!has_stopped_.exchange(true)) journal_.stop(reason);
}

bool Session::is_watching(CUstream stream) const {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (graphs_being_recorded > 0) driver().cuStreamIsCapturing(stream, &status);
  return !has_stopped_ && status == CU_STREAM_CAPTURE_STATUS_NONE;
}

bool Session::passes_filter(unsigned number, const std::string& symbol) const {
  return is_profiling &&
         (!filter_ || symbol == kUnlistedKernels || filter_(number, {.name = demangle(symbol)}));
}

bool Session::is_chosen(unsigned number, const std::string& symbol) {
  if (!passes_filter(number, symbol)) return false;
  const std::uint64_t earlier = matches_++;
  return earlier >= settings_.skip && earlier - settings_.skip < settings_.count;
}

void Session::claim_store() {
  if (store_) return;
  try {
    store_ = std::make_unique<capture::StoreWriter>(settings_.folder, settings_.max_bytes, usable_cores());
  } catch (const InputError&) {
    if (!std::filesystem::exists(capture::store_path(settings_.folder))) throw;
    throw InputError("it ran in a second process, and a capture holds one");
  }
  for (const trace::Command& transfer : std::exchange(early_transfers_, {}))
    journal_.add(transfer, store_.get());
}

/// A kernel may be waiting for the host or for another launch, so the program must be let go in the end.
void Session::wait_until_idle() {
  const auto wait = [this] {
    const CUresult result = driver().cuCtxSynchronize();
    is_gpu_stuck_ = false;
    check(result, "the GPU reported an error");
  };
  if (is_gpu_stuck_.exchange(true) || !run_apart(wait))
    throw InputError("the GPU did not become idle in {} s", kPatienceSeconds);
}

void Session::report(const capture::Miss& miss) {
  const std::scoped_lock lock(reporting_);
  if (reported_.emplace(miss.symbol, miss.reason).second) journal_.add(miss);
}

}  // namespace warpsim::injection
