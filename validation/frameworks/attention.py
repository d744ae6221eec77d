# Family: operators
# Polls or races: cudnn_generated
"""scaled_dot_product_attention on its flash and cuDNN back ends, with and without a causal mask."""

from functools import partial

from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from common import profile, random

for shape, is_causal in ((2, 14, 512, 128), False), ((2, 14, 1024, 64), True):
    q, k, v = (random(*shape) for _ in range(3))
    for backend in SDPBackend.FLASH_ATTENTION, SDPBackend.CUDNN_ATTENTION:
        with sdpa_kernel(backend):
            profile(partial(scaled_dot_product_attention, q, k, v, is_causal=is_causal))
