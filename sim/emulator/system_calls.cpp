#include "sim/emulator/system_calls.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <functional>
#include <string>

#include "sim/emulator/access.hpp"
#include "sim/emulator/float_formats.hpp"
#include "sim/emulator/textures/cube.hpp"
#include "sim/emulator/textures/fetch.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/text.hpp"

namespace warpsim::emulator {
namespace {

enum class Call : u8 { Print, Allocate, Free, FailAssertion, SampleVolume, SampleCube, SampleCubeLayer };
constexpr std::array<std::string_view, 7> kSymbols{"vprintf",
                                                   "malloc",
                                                   "free",
                                                   "__assertfail",
                                                   "__cuda_syscall_tex_grad_3d_v4",
                                                   "__cuda_syscall_tex_grad_cube_v4",
                                                   "__cuda_syscall_tex_grad_acube_v4"};

constexpr u64 kFirstCall = kCodeBase - kSymbols.size();
constexpr unsigned kStackPointer = 1, kFirstArgument = 4;
constexpr std::size_t kMaxPrintedBytes = 1 << 16;  // of one conversion

/// One thread's view of its arguments and of memory.
struct Caller {
  Warp& warp;
  unsigned lane;

  u32 word(unsigned index) const { return warp.reg(kFirstArgument + index)[lane]; }
  u64 pointer(unsigned index) const { return join_words(word(index), word(index + 1)); }

  void set_result(u64 value) const {
    warp.reg(kFirstArgument)[lane] = value;
    warp.reg(kFirstArgument + 1)[lane] = value >> 32;
  }

  template <class T>
  T load(u64 address) const {
    T value;
    std::memcpy(&value, locate_generic(warp, lane, address, sizeof value), sizeof value);
    return value;
  }

  std::string text(u64 address) const {
    if (address == 0) return "(null)";
    std::string result;
    while (const char letter = load<char>(address + result.size())) result += letter;
    return result;
  }
};

/// Formats as printf does, from a buffer of arguments that are each aligned to their size.
class Formatter {
 public:
  Formatter(const Caller& caller, u64 arguments) : caller_(caller), next_(arguments) {}

  std::string format(std::string_view text) {
    std::string result;
    while (true) {
      const std::size_t start = text.find('%');
      const std::size_t end = text.find_first_not_of("-+ #0123456789.*hlzjt", start + 1);
      if (start == std::string_view::npos || end == std::string_view::npos) return result += text;
      result += text.substr(0, start);
      result += convert(text.substr(start, end - start), text[end]);
      text.remove_prefix(end + 1);
    }
  }

  unsigned arguments_used() const { return used_; }

 private:
  template <class T>
  T argument() {
    ++used_;
    next_ = round_up(next_, sizeof(T)) + sizeof(T);
    return caller_.load<T>(next_ - sizeof(T));
  }

  template <class T>
  static std::string print(const std::string& specification, T value) {
    const int size = std::snprintf(nullptr, 0, specification.c_str(), value);
    std::string result(std::min<std::size_t>(std::max(size, 0), kMaxPrintedBytes), '\0');
    std::snprintf(result.data(), result.size() + 1, specification.c_str(), value);
    return result;
  }

  std::string convert(std::string_view flags, char kind) {
    const auto among = [](std::string_view letters, char letter) {
      return letters.find(letter) != letters.npos;
    };
    if (kind == '%') return "%";
    std::string start;
    bool wide = false;
    for (const char letter : flags) {
      if (among("lzjt", letter)) {
        wide = true;
      } else {
        start += letter == '*' ? std::to_string(argument<s32>()) : std::string(1, letter);
      }
    }
    if (among("diouxX", kind) && wide) return print(start + "ll" + kind, argument<long long>());
    if (among("diouxXc", kind)) return print(start + kind, argument<int>());
    if (among("eEfFgGaA", kind)) return print(start + kind, argument<double>());
    if (kind == 'p') return print(start + kind, std::bit_cast<void*>(argument<u64>()));
    if (kind == 's') return print(start + kind, caller_.text(argument<u64>()).c_str());
    return std::string(flags) + kind;
  }

  const Caller& caller_;
  u64 next_;
  unsigned used_ = 0;
};

/// The arguments are the handle, any layer with the position, and the two gradients, of which the second is
/// on the stack.
void sample_with_gradients(const Caller& caller, isa::Geometry geometry, bool is_layered) {
  Warp& warp = caller.warp;
  const Texture* texture = find_texture(warp, caller.lane, caller.word(0), "texture");
  Lookup lookup{.layer = is_layered ? caller.word(4) : 0};
  Vector3 across{}, down{};
  for (unsigned axis = 0; axis < across.size(); ++axis) {
    lookup.position[axis] = as_float(caller.word((is_layered ? 5 : 4) + axis));
    across[axis] = as_float(caller.word(8 + axis));
    down[axis] = caller.load<float>(kLocalWindow + warp.reg(kStackPointer)[caller.lane] + 4 * axis);
  }
  if (geometry == isa::Geometry::Cube) {
    const Vector3 direction = std::exchange(lookup.position, onto_cube(lookup.position));
    for (Vector3* gradient : {&across, &down}) {
      std::ranges::transform(direction, *gradient, gradient->begin(), std::plus());
      std::ranges::transform(onto_cube(*gradient), lookup.position, gradient->begin(), std::minus());
    }
  }
  Texel result{};
  if (texture != nullptr && texture->geometry == geometry) {
    lookup.level = level_for_fetch(*texture, across, down);
    result = Fetch(warp, 0xf).filter(caller.lane, *texture, lookup);
  }
  // The first register says whether a sparse texture has the texels.
  warp.reg(kFirstArgument)[caller.lane] = 1;
  for (unsigned i = 0; i < result.size(); ++i) warp.reg(kFirstArgument + 1 + i)[caller.lane] = result[i];
}

}  // namespace

std::optional<u64> SystemCalls::address_of(std::string_view symbol) {
  // The names of fetches end in their types, which the texture decides anyway.
  if (symbol.starts_with("__cuda_syscall_tex_") && symbol.ends_with("32_f32"))
    symbol.remove_suffix(std::string_view("_f32_f32").size());
  const auto* found = std::ranges::find(kSymbols, symbol);
  if (found == kSymbols.end()) return std::nullopt;
  return kFirstCall + (found - kSymbols.begin());
}

bool SystemCalls::is_system_call(u64 address) { return address - kFirstCall < kSymbols.size(); }

void SystemCalls::call(u64 address, Warp& warp, unsigned lane) {
  const Caller caller{warp, lane};
  switch (static_cast<Call>(address - kFirstCall)) {
    case Call::Print: {
      Formatter formatter(caller, caller.pointer(2));
      print_(formatter.format(caller.text(caller.pointer(0))));
      caller.set_result(formatter.arguments_used());
      break;
    }
    case Call::Allocate: caller.set_result(heap.allocate(caller.pointer(0))); break;
    case Call::Free:
      if (caller.pointer(0) != 0 && !heap.release(caller.pointer(0))) {
        throw Fault(lane, "free() of {:#x}, which malloc() did not return", caller.pointer(0));
      }
      break;
    case Call::SampleVolume: sample_with_gradients(caller, isa::Geometry::Volume, false); break;
    case Call::SampleCube: sample_with_gradients(caller, isa::Geometry::Cube, false); break;
    case Call::SampleCubeLayer: sample_with_gradients(caller, isa::Geometry::Cube, true); break;
    case Call::FailAssertion:
      throw Fault(lane, "assertion `{}` failed at {}:{}", printable(caller.text(caller.pointer(0))),
                  printable(caller.text(caller.pointer(2))), caller.word(4));
  }
}

}  // namespace warpsim::emulator
