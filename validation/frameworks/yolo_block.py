# Family: models
# Polls or races: nvjet, sm90_xmma
"""A YOLO-style stage in FP16 and NHWC: a strided convolution, a C2f block and a pooling, through cuDNN."""

import torch
from torch.nn import functional

from common import profile, random, weight


class Convolution:
    """With its batch normalisation and SiLU."""

    def __init__(self, inputs: int, outputs: int, size: int, stride: int = 1) -> None:
        self.filters = weight(outputs, size, size, inputs, dtype=torch.half).permute(0, 3, 1, 2)
        self.mean, self.gain, self.bias = (random(outputs, dtype=torch.float) for _ in range(3))
        self.variance = torch.full([outputs], 2.0).cuda()
        self.stride, self.padding = stride, size // 2

    def __call__(self, x: torch.Tensor) -> torch.Tensor:
        y = functional.conv2d(x, self.filters, stride=self.stride, padding=self.padding)
        return functional.silu(functional.batch_norm(y, self.mean, self.variance, self.gain, self.bias))


# Copies of one image, so that a capture stores each activation once.
images = random(1, 64, 64, 64, dtype=torch.half).repeat(16, 1, 1, 1).permute(0, 3, 1, 2)
down, widen, join = Convolution(64, 128, 3, stride=2), Convolution(128, 128, 1), Convolution(192, 128, 1)
first, second = Convolution(64, 64, 3), Convolution(64, 64, 3)


def forward() -> torch.Tensor:
    kept, passed = widen(down(images)).chunk(2, dim=1)
    joined = join(torch.cat((kept, passed, passed + second(first(passed))), dim=1))
    return functional.max_pool2d(joined, 5, stride=1, padding=2)


profile(forward)
