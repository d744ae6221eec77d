// fuzz READER|all FIRST COUNT gives a reader the damaged samples with those numbers.
// It must accept each one or throw InputError, within bounds on time and memory. Each fault's files are kept.
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "sim/support/error.hpp"
#include "sim/support/files.hpp"
#include "sim/support/interrupt.hpp"
#include "tests/fuzz/readers.hpp"

// AddressSanitizer reserves terabytes, so it gets a limit of its own.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "max_allocation_size_mb=1024:handle_abort=1";
}

namespace warpsim::fuzz {
namespace fs = std::filesystem;

std::string contents(const fs::path& file) { return read_file(file, 1 << 26); }

Sample files_of(const fs::path& folder) {
  Sample sample;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (fs::is_regular_file(file)) sample[file.lexically_relative(folder)] = contents(file);
  }
  return sample;
}

namespace {

// A valid trace may take hours, so long work gets a Ctrl-C. Not to answer that is a fault.
constexpr itimerval kPatience{.it_interval = {.tv_sec = 10}, .it_value = {.tv_usec = 300'000}};
constexpr unsigned kMostFaults = 10;

/// Shared with the child process that does the reading, which a fault ends.
struct Tally {
  std::uint64_t next = 0, accepted = 0, refused = 0, long_runs = 0;
};

void write_sample(const Sample& sample, const fs::path& folder) {
  fs::remove_all(folder);
  for (const auto& [name, bytes] : sample) {
    fs::create_directories((folder / name).parent_path());
    write_file(folder / name, bytes);
  }
}

void set_bounds() {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  const rlimit memory{rlim_t{1} << 30, rlim_t{1} << 30};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  catch_interrupts();
  std::signal(SIGPROF, [](int) { std::raise(is_interrupted() ? SIGABRT : SIGTERM); });
}

/// Returns early after an interrupt, which cannot be taken back.
void read_samples(const Reader& reader, Mutator& mutator, std::uint64_t end, const fs::path& folder,
                  Tally& tally) {
  set_bounds();
  for (; tally.next < end && !is_interrupted(); ++tally.next) {
    write_sample(mutator.make(tally.next), folder);
    setitimer(ITIMER_PROF, &kPatience, nullptr);
    try {
      reader.read(folder);
      ++(is_interrupted() ? tally.long_runs : tally.accepted);
    } catch (const InputError&) {
      ++tally.refused;
    } catch (const fs::filesystem_error&) {
      ++tally.refused;
    } catch (const Interrupted&) {
      ++tally.long_runs;
    }
    const itimerval off{};
    setitimer(ITIMER_PROF, &off, nullptr);
  }
}

bool passes(const Reader& reader, std::uint64_t first, std::uint64_t count, const fs::path& folder) {
  const std::vector<Sample> samples = reader.samples();
  for (const Sample& sample : samples) {
    write_sample(sample, folder);
    reader.read(folder);
  }

  Mutator mutator(samples);
  void* shared = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  Tally& tally = *new (shared) Tally{.next = first};
  unsigned faults = 0;
  while (tally.next < first + count && faults < kMostFaults) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      // Nothing may unwind into what the parent owns.
      [&]() noexcept { read_samples(reader, mutator, first + count, folder, tally); }();
      std::exit(0);
    }
    int status = 1;
    waitpid(child, &status, 0);
    if (status == 0) continue;
    const fs::path kept = fs::absolute(fmt::format("fuzz-faults/{}-{}", reader.name, tally.next));
    write_sample(mutator.make(tally.next), kept);
    fmt::print("FAULT: `fuzz {} {} 1` repeats it; its files are in {}\n", reader.name, tally.next++,
               kept.string());
    ++faults;
  }
  fmt::print("{:<12} {:>6} accepted {:>6} refused {:>4} long {:>3} faults\n", reader.name, tally.accepted,
             tally.refused, tally.long_runs, faults);
  // Otherwise the damage is too heavy or too light to show anything.
  return faults == 0 && (count < 100 || (tally.accepted > 0 && tally.refused > 0));
}

}  // namespace
}  // namespace warpsim::fuzz

int main(int argc, char** argv) try {
  using namespace warpsim::fuzz;
  if (argc != 4) throw std::invalid_argument("usage: fuzz READER|all FIRST COUNT");
  const std::string_view wanted = argv[1];
  const warpsim::TemporaryDirectory scratch;
  setenv("TMPDIR", scratch.path().c_str(), 1);  // a child that dies leaves its own there

  unsigned run = 0, failed = 0;
  for (const std::vector<Reader>& readers : {trace_readers(), text_readers(), code_readers()}) {
    for (const Reader& reader : readers) {
      if (wanted != "all" && wanted != reader.name) continue;
      ++run;
      failed += passes(reader, std::stoull(argv[2]), std::stoull(argv[3]), scratch.path() / "sample") ? 0 : 1;
    }
  }
  if (run == 0) throw std::invalid_argument("there is no such reader");
  return failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fuzz: %s\n", error.what());
  return 2;
}
