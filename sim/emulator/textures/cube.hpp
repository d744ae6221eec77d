// The faces of a cube map, in the order +x, -x, +y, -y, +z, -z.
#pragma once

#include <array>
#include <cmath>

namespace warpsim::emulator {

inline constexpr unsigned kCubeFaces = 6;

/// Scales a direction until its largest coordinate is 1 or -1, as compiled code does before a fetch.
inline std::array<float, 3> onto_cube(const std::array<float, 3>& direction) {
  const auto [x, y, z] = direction;
  const float scale = 1 / std::fmax(std::fmax(std::abs(x), std::abs(y)), std::abs(z));
  return {x * scale, y * scale, z * scale};
}

/// A point of a face, counted from its centre.
template <class T>
struct FacePoint {
  unsigned face;
  T across, down;
};

template <class T>
FacePoint<T> on_face(const std::array<T, 3>& direction) {
  const auto [x, y, z] = direction;
  if (std::abs(x) > std::abs(y) && std::abs(x) > std::abs(z)) return {x < 0 ? 1U : 0U, x < 0 ? z : -z, -y};
  if (std::abs(y) > std::abs(z)) return {y < 0 ? 3U : 2U, x, y < 0 ? -z : z};
  return {z < 0 ? 5U : 4U, z < 0 ? -x : x, -y};
}

/// The reverse, for faces that lie `distance` from the centre.
template <class T>
std::array<T, 3> direction_of(const FacePoint<T>& point, T distance) {
  const T sign = point.face % 2 == 0 ? 1 : -1;
  if (point.face < 2) return {sign * distance, -point.down, -sign * point.across};
  if (point.face < 4) return {point.across, sign * distance, sign * point.down};
  return {sign * point.across, -point.down, sign * distance};
}

}  // namespace warpsim::emulator
