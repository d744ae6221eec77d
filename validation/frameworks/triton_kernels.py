# Family: operators
"""A matrix product in two tile sizes and a row softmax, written in Triton."""

from functools import partial

import torch
import triton
import triton.language as tl

from common import profile, random, weight


@triton.jit
def matmul_kernel(
    a: tl.tensor, b: tl.tensor, c: tl.tensor, n: int, k: int, tile: tl.constexpr, depth: tl.constexpr
) -> None:
    rows = tl.program_id(0) * tile + tl.arange(0, tile)[:, None]
    columns = tl.program_id(1) * tile + tl.arange(0, tile)[None, :]
    a_tile = a + rows * k + tl.arange(0, depth)[None, :]
    b_tile = b + columns * k + tl.arange(0, depth)[:, None]
    sums = tl.zeros((tile, tile), tl.float32)
    for start in range(0, k, depth):
        sums = tl.dot(tl.load(a_tile + start), tl.load(b_tile + start), sums)
    tl.store(c + rows * n + columns, sums.to(tl.float16))


@triton.jit
def softmax_kernel(x: tl.tensor, y: tl.tensor, length: int, padded: tl.constexpr) -> None:
    columns = tl.arange(0, padded)
    places = tl.program_id(0) * length + columns
    row = tl.load(x + places, mask=columns < length, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(y + places, powers / tl.sum(powers), mask=columns < length)


def matmul(a: torch.Tensor, b: torch.Tensor, tile: int, warps: int) -> torch.Tensor:
    """a times the transpose of b."""
    (m, k), n = a.shape, len(b)
    c = a.new_empty(m, n)
    matmul_kernel[m // tile, n // tile](a, b, c, n, k, tile, 64, num_warps=warps, num_stages=3)
    return c


def softmax(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty_like(x)
    rows, length = x.shape
    softmax_kernel[(rows,)](x, y, length, triton.next_power_of_2(length))
    return y


for size, tile, warps in (2048, 128, 8), (1024, 64, 4):
    a, b = random(size, 1024, dtype=torch.half), weight(size, 1024, dtype=torch.half)
    profile(partial(matmul, a, b, tile, warps))
profile(partial(softmax, random(4096, 896, dtype=torch.float)))
profile(partial(softmax, random(2048, 4096, dtype=torch.float)))
