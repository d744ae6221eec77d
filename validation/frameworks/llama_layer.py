# Family: models
# Polls or races: nvjet, cudnn_generated
# Known count error: the GPU does not count the lanes of a PREEXIT that follows a uniform instruction
"""A Llama-style decoder layer in BF16: a prefill of one prompt, then a decode step of a batch."""

import torch
from torch.nn import functional

from common import profile, random, weight

HIDDEN, INNER, HEADS, KV_HEADS, HEAD_SIZE = 2048, 5632, 16, 4, 128


class Layer:
    def __init__(self) -> None:
        self.attention_norm, self.feed_forward_norm = random(HIDDEN), random(HIDDEN)
        self.qkv = weight((HEADS + 2 * KV_HEADS) * HEAD_SIZE, HIDDEN)
        self.output = weight(HIDDEN, HIDDEN)
        self.gate, self.up = weight(INNER, HIDDEN), weight(INNER, HIDDEN)
        self.down = weight(HIDDEN, INNER)

    def run(self, batch: int, cached: int, tokens: int) -> None:
        """Adds `tokens` to each sequence, after `cached` that are in the KV cache."""
        x = random(batch, tokens, HIDDEN)
        keys, values = (random(batch, KV_HEADS, cached + tokens, HEAD_SIZE) for _ in range(2))
        positions = torch.arange(cached, cached + tokens)
        angles = torch.outer(positions, 1e4 ** (-torch.arange(0, HEAD_SIZE, 2) / HEAD_SIZE)).repeat(1, 2)
        cos, sin = angles.cos().bfloat16().cuda(), angles.sin().bfloat16().cuda()

        def forward() -> torch.Tensor:
            qkv = functional.linear(functional.rms_norm(x, [HIDDEN], self.attention_norm), self.qkv)
            qk, v = qkv.view(batch, tokens, -1, HEAD_SIZE).transpose(1, 2).split(HEADS + KV_HEADS, dim=1)
            low, high = qk.chunk(2, dim=-1)
            q, k = (qk * cos + torch.cat((-high, low), dim=-1) * sin).split(HEADS, dim=1)
            keys[:, :, cached:], values[:, :, cached:] = k, v
            heads = functional.scaled_dot_product_attention(
                q, keys, values, is_causal=cached == 0, enable_gqa=True
            )
            h = x + functional.linear(heads.transpose(1, 2).reshape(batch, tokens, HIDDEN), self.output)
            normed = functional.rms_norm(h, [HIDDEN], self.feed_forward_norm)
            inner = functional.silu(functional.linear(normed, self.gate)) * functional.linear(normed, self.up)
            return h + functional.linear(inner, self.down)

        profile(forward)


layer = Layer()
layer.run(batch=1, cached=0, tokens=256)
layer.run(batch=8, cached=2047, tokens=1)
