#include "sim/isa/texture.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "sim/isa/usage.hpp"
#include "sim/support/bits.hpp"
#include "sim/support/error.hpp"

namespace warpsim::isa {
namespace {

/// Textures name it in an operand, and surfaces in a modifier.
struct GeometryName {
  std::string_view name;
  Geometry geometry;
  bool is_layered = false;
};

constexpr GeometryName kGeometries[] = {{"1D", Geometry::Line},
                                        {"2D", Geometry::Plane},
                                        {"3D", Geometry::Volume},
                                        {"CUBE", Geometry::Cube},
                                        {"ARRAY_1D", Geometry::Line, true},
                                        {"ARRAY_2D", Geometry::Plane, true},
                                        {"ARRAY_CUBE", Geometry::Cube, true},
                                        {"1D_ARRAY", Geometry::Line, true},
                                        {"2D_ARRAY", Geometry::Plane, true}};
constexpr std::string_view kDimensionQuery = "TEX_HEADER_DIMENSION";

using Fields = std::vector<std::uint8_t*>;

std::uint8_t register_after(std::uint8_t first, std::size_t steps) {
  return std::min<std::size_t>(first + steps, kRZ);
}

void assign(std::span<std::uint8_t* const> fields, std::uint8_t first) {
  for (std::size_t i = 0; i < fields.size(); ++i) *fields[i] = register_after(first, i);
}

class OperandReader {
 public:
  explicit OperandReader(const Instruction& instruction) : in_(instruction) {}

  TextureOperands read() {
    if (next_is(OperandKind::Predicate)) ++next_;  // says that a sparse texture lacks the texels
    is_surface_access(in_.opcode) ? read_surface() : read_texture();
    if (next_ != in_.operands.size()) refuse();
    return result_;
  }

 private:
  [[noreturn]] void refuse() const {
    throw InputError("operand {} of {} is missing or not supported", next_ + 1, info(in_.opcode).name);
  }
  bool next_is(OperandKind kind) const {
    return next_ < in_.operands.size() && in_.operands[next_].kind == kind;
  }
  const Operand& take(OperandKind kind) {
    if (!next_is(kind)) refuse();
    return in_.operands[next_++];
  }
  std::uint8_t take_register() { return take(OperandKind::Register).index; }

  void take_handle() {
    if (next_is(OperandKind::UniformRegister)) {
      result_.handle = {OperandKind::UniformRegister, take(OperandKind::UniformRegister).index};
      if (take(OperandKind::Integer).value != 0) refuse();
    } else {
      result_.handle.index = take(OperandKind::Integer).value;
      result_.handle.word = take(OperandKind::Integer).value;
    }
  }

  /// The coordinates, with any layer before or after them.
  Fields position(const GeometryName& shape, bool layer_first) {
    result_.geometry = shape.geometry;
    Fields fields;
    for (unsigned i = 0; i < coordinate_count(shape.geometry); ++i) fields.push_back(&result_.coordinates[i]);
    if (shape.is_layered) fields.insert(layer_first ? fields.begin() : fields.end(), &result_.layer);
    return fields;
  }

  void read_surface() {
    const auto* shape = std::ranges::find_if(kGeometries, [&](const auto& one) { return in_.has(one.name); });
    if (shape == std::end(kGeometries))
      throw InputError("{} needs a geometry, such as .2D", info(in_.opcode).name);
    const bool loads = in_.opcode == Opcode::SULD;
    std::uint8_t data = loads ? take_register() : kRZ;
    assign(position(*shape, false), take(OperandKind::Address).index);
    if (!loads) data = take_register();
    for (unsigned word = 0; word < divide_up(access_bytes(in_), 4); ++word)
      result_.data[word] = register_after(data, word);
    if (next_is(OperandKind::Register)) {
      result_.handle = {OperandKind::Register, take_register()};
    } else {
      take_handle();
    }
  }

  void read_texture() {
    const std::uint8_t later_results = take_register(), first_results = take_register();
    const std::uint8_t first_sources = take_register();
    const std::uint8_t later_sources = next_is(OperandKind::Register) ? take_register() : kRZ;
    const bool is_query = in_.opcode == Opcode::TXQ;
    if (is_query && take(OperandKind::Name).name != kDimensionQuery) refuse();
    // The modifier .B says so too, but on a gather it may name the blue channel.
    const bool is_bindless = is_query ? in_.has("B") : next_is(OperandKind::Name);
    if (!is_bindless) take_handle();

    Fields first = is_query ? Fields{&result_.level} : position(take_geometry(), in_.opcode != Opcode::TXD);
    Fields later;
    if (in_.has("LL")) later.push_back(&result_.level);
    if (in_.has("AOFFI")) later.push_back(&result_.offsets);
    if (in_.opcode == Opcode::TXD) {
      if (result_.geometry > Geometry::Plane) refuse();
      for (unsigned i = 0; i < 2 * coordinate_count(result_.geometry); ++i)
        later.push_back(&result_.gradients[i]);
    }
    if (is_bindless) {
      result_.handle.kind = OperandKind::Register;
      Fields& fields = is_query || in_.opcode == Opcode::TXD ? first : later;
      fields.insert(fields.begin(), &result_.handle.index);
    }
    // The scalar form shares the same values out evenly between the two operands.
    const std::size_t split = in_.has("SCR") ? divide_up(first.size() + later.size(), 2) : first.size();
    first.insert(first.end(), later.begin(), later.end());
    assign(std::span(first).first(split), first_sources);
    assign(std::span(first).subspan(split), later_sources);

    unsigned written = 0;
    for (const unsigned component :
         SetBits(next_is(OperandKind::Integer) ? take(OperandKind::Integer).value & 0xf : 0xf)) {
      result_.data[component] =
          register_after(written < 2 ? first_results : later_results, in_.has("F16") ? 0 : written % 2);
      ++written;
    }
  }

  const GeometryName& take_geometry() {
    const auto* shape = std::ranges::find(kGeometries, take(OperandKind::Name).name, &GeometryName::name);
    if (shape == std::end(kGeometries)) refuse();
    return *shape;
  }

  const Instruction& in_;
  std::size_t next_ = 0;
  TextureOperands result_;
};

}  // namespace

TextureOperands texture_operands(const Instruction& instruction) { return OperandReader(instruction).read(); }

bool is_texture_keyword(std::string_view name) {
  return name == kDimensionQuery || std::ranges::count(kGeometries, name, &GeometryName::name) != 0;
}

}  // namespace warpsim::isa
