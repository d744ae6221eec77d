# Family: operators
# Polls or races: nvjet, sm90_xmma
"""cuBLAS's matrix products in BF16, TF32 and FP8, each in a square and a skinny shape."""

from functools import partial

import torch

from common import profile, random, weight

torch.set_float32_matmul_precision("high")  # TF32
one = torch.ones(()).cuda()

for m, n, k in (2048, 2048, 1024), (128, 4096, 4096):
    for dtype in torch.bfloat16, torch.float:
        profile(partial(torch.mm, random(m, k, dtype=dtype), weight(n, k, dtype=dtype).t()))
    a, b = random(m, k, dtype=torch.float8_e4m3fn), random(n, k, dtype=torch.float8_e4m3fn)
    profile(partial(torch._scaled_mm, a, b.t(), one, one, out_dtype=torch.bfloat16))
