// These programs hold a GPU, real or emulated, to the PTX manual's definitions. Each tries all its cases.
#pragma once

#include <string>

#include "../../kernels/hopper.cuh"

inline int cases_tried = 0, cases_failed = 0;

template <class T>
void compare(const std::string& name, const std::vector<T>& actual, const std::vector<T>& expected) {
  ++cases_tried;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (actual.at(i) == expected[i]) continue;
    std::printf("%s: element %zu is %.10g, expected %.10g\n", name.c_str(), i, double(actual[i]),
                double(expected[i]));
    ++cases_failed;
    return;
  }
}

/// The program's exit status.
inline int verdict() {
  std::printf("%d of %d cases agree with the PTX manual\n", cases_tried - cases_failed, cases_tried);
  return cases_failed == 0 ? 0 : 1;
}

/// The manual's tables: the 16-byte column of each piece, by its row of 128 bytes and its plain column.
inline unsigned swizzle(unsigned offset, unsigned span) {
  static constexpr char kColumns[8][9]{"01234567", "10325476", "23016745", "32107654",
                                       "45670123", "54761032", "67452301", "76543210"};
  return offset / 128 * 128 + (kColumns[offset / 128 % (span / 16)][offset % 128 / 16] - '0') * 16 +
         offset % 16;
}
