"""Tunes one of three Triton kernels, and prints each candidate's microseconds: autotune.py KERNEL"""

import sys

import torch
import triton
import triton.language as tl


@triton.autotune(
    [
        triton.Config({"tile_m": m, "tile_n": n, "tile_k": k}, num_warps=warps, num_stages=stages)
        for m, n, k, warps, stages in [
            (128, 256, 64, 8, 3),
            (128, 128, 32, 4, 4),
            (128, 64, 64, 4, 4),
            (64, 128, 32, 4, 4),
            (64, 64, 64, 4, 3),
            (64, 32, 32, 2, 5),
        ]
    ],
    key=[],
)
@triton.jit
def matmul_kernel(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    n: int,
    tile_m: tl.constexpr,
    tile_n: tl.constexpr,
    tile_k: tl.constexpr,
) -> None:
    rows = tl.program_id(0) * tile_m + tl.arange(0, tile_m)[:, None]
    columns = tl.program_id(1) * tile_n + tl.arange(0, tile_n)[None, :]
    a_tile = a + rows * n + tl.arange(0, tile_k)[None, :]
    b_tile = b + tl.arange(0, tile_k)[:, None] * n + columns
    sums = tl.zeros((tile_m, tile_n), tl.float32)
    for k in range(0, n, tile_k):
        sums = tl.dot(tl.load(a_tile + k), tl.load(b_tile + k * n), sums)
    tl.store(c + rows * n + columns, sums.to(tl.float16))


@triton.autotune(
    [
        triton.Config({"rows": rows}, num_warps=warps)
        for rows, warps in [(1, 1), (1, 4), (1, 16), (4, 4), (16, 4), (32, 8)]
    ],
    key=[],
)
@triton.jit
def softmax_kernel(x: tl.tensor, y: tl.tensor, n: tl.constexpr, rows: tl.constexpr) -> None:
    places = (tl.program_id(0) * rows + tl.arange(0, rows)[:, None]) * n + tl.arange(0, n)[None, :]
    values = tl.load(x + places).to(tl.float32)
    powers = tl.exp(values - tl.max(values, 1)[:, None])
    tl.store(y + places, (powers / tl.sum(powers, 1)[:, None]).to(tl.float16))


@triton.autotune(
    [
        triton.Config({"queries": queries, "keys": keys}, num_warps=warps, num_stages=stages)
        for queries, keys, warps, stages in [
            (128, 128, 8, 3),
            (128, 64, 4, 3),
            (64, 128, 4, 3),
            (64, 64, 4, 3),
            (64, 32, 4, 2),
            (32, 64, 2, 2),
        ]
    ],
    key=[],
)
@triton.jit
def attention_kernel(
    q: tl.tensor, k: tl.tensor, v: tl.tensor, y: tl.tensor, n: int, queries: tl.constexpr, keys: tl.constexpr
) -> None:
    head = tl.program_id(1) * n * 64 + tl.arange(0, 64)[None, :]
    own = head + (tl.program_id(0) * queries + tl.arange(0, queries)[:, None]) * 64
    others = head + tl.arange(0, keys)[:, None] * 64
    own_q, sums = tl.load(q + own), tl.zeros((queries, 64), tl.float32)
    largest, total = tl.full((queries,), -float("inf"), tl.float32), tl.zeros((queries,), tl.float32)
    for start in range(0, n, keys):
        scores = tl.dot(own_q, tl.trans(tl.load(k + others + start * 64))) / 8
        larger = tl.maximum(largest, tl.max(scores, 1))
        weights, fading = tl.exp(scores - larger[:, None]), tl.exp(largest - larger)
        sums = tl.dot(weights.to(tl.float16), tl.load(v + others + start * 64), sums * fading[:, None])
        largest, total = larger, total * fading + tl.sum(weights, 1)
    tl.store(y + own, (sums / total[:, None]).to(tl.float16))


def matmul() -> tuple[torch.Tensor, torch.Tensor]:
    n = 1024
    a, b = (torch.randn(2, n, n) / n**0.25).half()
    c = torch.empty_like(a, device="cuda")
    matmul_kernel[lambda given: (n // given["tile_m"], n // given["tile_n"])](a.cuda(), b.cuda(), c, n)
    return c, a.float() @ b.float()


def softmax() -> tuple[torch.Tensor, torch.Tensor]:
    x = (torch.randn(2048, 1024) * 4).half()
    y = torch.empty_like(x, device="cuda")
    softmax_kernel[lambda given: (len(x) // given["rows"],)](x.cuda(), y, 1024)
    return y, x.float().softmax(-1)


def attention() -> tuple[torch.Tensor, torch.Tensor]:
    heads, n = 8, 1024
    q, k, v = torch.randn(3, heads, n, 64).half()
    y = torch.empty_like(q, device="cuda")
    attention_kernel[lambda given: (n // given["queries"], heads)](q.cuda(), k.cuda(), v.cuda(), y, n)
    return y, torch.nn.functional.scaled_dot_product_attention(q.float(), k.float(), v.float())


torch.manual_seed(0)
for name in sys.argv[1:]:
    got, expected = globals()[name]()
    torch.testing.assert_close(got.cpu().float(), expected, atol=2e-3, rtol=2e-3)
    tuner = globals()[f"{name}_kernel"]
    for number, config in enumerate(tuner.configs):
        median = tuner.configs_timings[config][0] * 1000
        print(f"{name},{number},{median:.2f}{',chosen' if config == tuner.best_config else ''}")
