"""What the scripts share: seeded random tensors, and the range that is profiled or captured."""

import hashlib
import math
from collections.abc import Callable

import torch

# The values repeat after an odd number of a capture's pages, which keeps it small and fits no tile's size.
PERIOD = 7 * 2**15

generator = torch.Generator().manual_seed(1)


def random(*shape: int, dtype: torch.dtype = torch.bfloat16, scale: float = 1.0) -> torch.Tensor:
    """Normally distributed values, made on the host so that no kernel runs for them."""
    count = math.prod(shape)
    values = (torch.randn(min(count, PERIOD), generator=generator) * scale).to(dtype)
    return torch.cat([values] * math.ceil(count / PERIOD))[:count].view(shape).cuda()


def weight(*shape: int, dtype: torch.dtype = torch.bfloat16) -> torch.Tensor:
    """Scaled so that a layer's outputs are about as large as its inputs."""
    return random(*shape, dtype=dtype, scale=math.prod(shape[1:]) ** -0.5)


def profile(work: Callable[[], torch.Tensor]) -> None:
    """Runs it once between the profiler's start and stop, and prints a digest of the result."""
    with torch.inference_mode():
        torch.cuda.profiler.start()
        result = work()
        torch.cuda.synchronize()
        torch.cuda.profiler.stop()
    values = result.cpu().float().contiguous()
    if not values.isfinite().all():
        raise SystemExit("the result is not finite")
    print(tuple(result.shape), hashlib.sha256(values.numpy().tobytes()).hexdigest()[:16])
