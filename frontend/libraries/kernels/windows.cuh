// Where an element of a convolution's unfolded images comes from.
// Defined by the host: UNFOLDS_A and UNFOLDS_B.
#pragma once

#include "place.cuh"

/// Where the filter's first tap lies. Offsets count elements, and wrap round in the padding.
struct Window {
  int image, y, x;
  unsigned offset;

  Window() = default;
  __device__ Window(const Windows& windows, unsigned line) {
    unsigned rest = divide(line, windows.places_across);
    image = divide(rest, windows.places_down);
    y = rest * windows.down.stride - windows.down.padding;
    x = line * windows.across.stride - windows.across.padding;
    offset = ((unsigned(image) * windows.down.size + y) * windows.across.size + x) * windows.pitch;
  }
};

/// How far an element of a line lies from there.
struct Tap {
  int y, x, channel;
  unsigned offset;

  __device__ Tap(const Windows& windows, unsigned along) {
    unsigned tap = divide(along, windows.channels);
    y = divide(tap, windows.taps_across) * windows.down.dilation;
    x = tap * windows.across.dilation;
    channel = along;
    offset = (unsigned(y) * windows.across.size + x) * windows.pitch + channel;
  }
};

/// The offset from the images' first element. `is_present` turns false if it lies in the padding.
__device__ inline unsigned unfolded(const Windows& windows, const Window& window, const Tap& tap,
                                    bool& is_present) {
  is_present &=
      (unsigned(window.y + tap.y) < windows.down.size) & (unsigned(window.x + tap.x) < windows.across.size);
  return window.offset + tap.offset;
}

template <bool kAlongK>
__device__ unsigned unfolded(const Windows& windows, int row, int k, bool& is_present) {
  return unfolded(windows, Window(windows, kAlongK ? row : k), Tap(windows, kAlongK ? k : row), is_present);
}
