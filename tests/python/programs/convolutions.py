"""Convolutions, batch normalisation and their gradients against the processor's: convolutions.py CASE

Small whole numbers give exact sums in every type and order.
"""

import sys

import pytest
import torch
from torch.nn import functional

torch.manual_seed(0)
LAST, FIRST = torch.channels_last, torch.contiguous_format


def check(operator, dtype, layout, x_shape, weight_shape, **settings):
    def whole(*shape):
        return torch.randint(-1, 2, shape).double()

    def on_gpu(tensor):
        return tensor.to(dtype, memory_format=layout if tensor.dim() == 4 else FIRST).cuda()

    def results(x, weight, bias, dy=None):
        given = [one.detach().requires_grad_() for one in (x, weight, bias)]
        y = operator(*given, **settings)
        dy = whole(*y.shape) if dy is None else dy
        return dy, y, *torch.autograd.grad(y, given, dy)

    x, weight = whole(*x_shape), whole(*weight_shape)
    bias = whole(operator(x, weight, **settings).size(1))
    expected = results(x, weight, bias)
    got = results(*map(on_gpu, (x, weight, bias, expected[0])))
    for name, one, other in zip(["dy", "y", "dx", "dweight", "dbias"], got, expected, strict=True):
        assert torch.equal(one.cpu().double(), other), (name, dtype, layout, x_shape, weight_shape, settings)
    assert got[1].is_contiguous(memory_format=layout)


def shapes():
    conv, up = functional.conv2d, functional.conv_transpose2d
    for dtype, layout in (torch.float, FIRST), (torch.half, LAST):
        check(conv, dtype, layout, (2, 64, 9, 11), (128, 64, 3, 3), padding=1)
        check(
            conv,
            dtype,
            layout,
            (3, 64, 10, 7),
            (64, 64, 3, 2),
            stride=(2, 3),
            padding=(3, 0),
            dilation=(2, 1),
        )
        check(conv, dtype, layout, (2, 3, 20, 20), (10, 3, 7, 7), stride=2, padding=3)
        check(conv, dtype, layout, (1, 12, 7, 5), (20, 6, 3, 3), padding=1, groups=2)
        check(conv, dtype, layout, (2, 40, 6, 6), (24, 40, 1, 1))
        check(conv, dtype, layout, (1, 64, 8, 8), (32, 64, 1, 1), stride=2)
        check(conv, dtype, layout, (2, 128, 5, 5), (128, 64, 3, 3), padding=1, groups=2)
        check(conv, dtype, layout, (2, 9, 5, 6), (15, 3, 2, 3), groups=3)
        check(conv, dtype, layout, (1, 1, 3, 3), (1, 1, 3, 3))
        check(
            up, dtype, layout, (2, 16, 5, 4), (16, 6, 3, 3), stride=2, padding=1, output_padding=1, groups=2
        )
    check(conv, torch.float, LAST, (5, 32, 32, 32), (64, 32, 3, 3), padding=1)
    check(conv, torch.float, FIRST, (1, 64, 50, 50), (128, 64, 2, 2))
    check(conv, torch.double, FIRST, (2, 5, 7, 7), (6, 5, 3, 3), stride=2)
    check(functional.conv1d, torch.bfloat16, FIRST, (2, 12, 30), (20, 12, 5), stride=2, padding=2)
    torch.backends.cudnn.allow_tf32 = False
    check(conv, torch.float, FIRST, (2, 6, 9, 8), (40, 6, 3, 3), stride=2, padding=1)


def normalisation():
    for dtype, layout, shape in [
        (torch.float, FIRST, (2, 5, 30, 31)),
        (torch.half, LAST, (3, 70, 45, 41)),
        (torch.float, FIRST, (2, 600, 1, 1)),
    ]:
        x, vectors = torch.randn(shape).to(dtype, memory_format=layout), torch.rand(4, shape[1]) + 0.5
        results = []
        for device in "cpu", "cuda":
            mean, variance, gain, bias = vectors.to(device)
            y = functional.batch_norm(x.to(device), mean, variance, gain.requires_grad_(), bias)
            assert y.is_contiguous(memory_format=layout)
            results.append((y.cpu(), torch.autograd.grad(y, gain, x.to(device))[0].cpu()))
        torch.testing.assert_close(*results, rtol=2e-3, atol=2e-3)


def mistakes():
    x, weight = torch.ones(1, 2, 4, 4).cuda(), torch.ones(2, 2, 3, 3).cuda()
    for wrong in [
        lambda: functional.conv2d(x, weight[:, :1]),
        lambda: functional.conv2d(x, weight.half()),
        lambda: functional.conv2d(x, weight, torch.ones(2).half().cuda()),
        lambda: functional.conv2d(x, weight, stride=0),
        lambda: functional.conv2d(x, weight, dilation=2),
        lambda: functional.conv_transpose2d(x, weight, padding=3),
    ]:
        with pytest.raises(RuntimeError):
            wrong()
    assert functional.conv2d(x[:0], weight).shape == (0, 2, 2, 2)
    assert functional.conv2d(x[0, :, ::1, 1:], weight).tolist() == [[[18], [18]]] * 2


def own_kernels():
    check(functional.conv2d, torch.float, FIRST, (2, 8, 6, 6), (8, 1, 3, 3), groups=8)
    check(functional.conv3d, torch.float, FIRST, (1, 2, 4, 4, 4), (3, 2, 2, 2, 2))


def compiled():
    def block(x, first, second):
        return functional.conv2d(functional.conv2d(x, first, padding=1).relu(), second, padding=1)

    inputs = [torch.randint(-1, 2, shape).float() for shape in [(2, 8, 6, 6), (16, 8, 3, 3), (8, 16, 3, 3)]]
    on_gpu = [one.cuda().contiguous(memory_format=LAST) for one in inputs]
    work = torch.compile(block, mode="reduce-overhead")
    for _ in range(3):  # it warms up, records a CUDA Graph, and then replays that
        assert torch.equal(work(*on_gpu).cpu(), block(*inputs))


globals()[sys.argv[1]]()
