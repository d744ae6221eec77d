// Where an element of a convolution's unfolded images comes from.
// Defined by the host: UNFOLDS_A and UNFOLDS_B. A line of such an operand runs along k if it is B.
#pragma once

#include "place.cuh"

/// Where the filter's first tap lies.
struct Window {
  int image, y, x;

  __device__ Window(const Windows& windows, unsigned line) {
    unsigned rest = divide(line, windows.places_across);
    image = divide(rest, windows.places_down);
    y = rest * windows.down.stride - windows.down.padding;
    x = line * windows.across.stride - windows.across.padding;
  }
};

/// How far an element of a line lies from there.
struct Tap {
  int y, x, channel;

  __device__ Tap(const Windows& windows, unsigned along) {
    unsigned tap = divide(along, windows.channels);
    y = divide(tap, windows.taps_across) * windows.down.dilation;
    x = tap * windows.across.dilation;
    channel = along;
  }
};

/// Counted from the images' first element. `is_present` turns false if it lies in the padding.
__device__ inline Index unfolded(const Windows& windows, Index pitch, unsigned line, unsigned along,
                                 bool& is_present) {
  const Window window(windows, line);
  const Tap tap(windows, along);
  const int width = windows.across.size;
  is_present &= unsigned(window.y + tap.y) < windows.down.size && unsigned(window.x + tap.x) < width;
  // As two sums, one of which a thread keeps for all of k.
  return ((window.image * windows.down.size + window.y) * width + window.x) * pitch +
         ((tap.y * width + tap.x) * pitch + tap.channel);
}
