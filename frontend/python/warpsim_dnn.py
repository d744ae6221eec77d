"""Gives some of PyTorch's operators to the substitutes that frontend/libraries/dnn/calls.hpp declares."""

# The operators pass PyTorch's long lists of arguments on.
# ruff: noqa: ANN401
from __future__ import annotations

import atexit
import ctypes
import os
import warnings
from typing import Any

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

substitutes = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "../libdnn_substitutes.so.1"))
Allocate = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)
TYPES = {torch.float: 0, torch.double: 1, torch.half: 2, torch.bfloat16: 14}  # as cudaDataType


class Call(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("allocate", Allocate),
        ("type", ctypes.c_int),
        ("tf32", ctypes.c_int),
    )


class Described(ctypes.Structure):
    _fields_ = ("data", ctypes.c_void_p), ("sizes", ctypes.c_int64 * 4), ("strides", ctypes.c_int64 * 4)


class Convolution(ctypes.Structure):
    _fields_ = ("tensors", Described * 3), ("settings", ctypes.c_int * 7)


class Normalisation(ctypes.Structure):
    _fields_ = ("tensors", Described * 2), ("vectors", ctypes.c_void_p * 6), ("epsilon", ctypes.c_float)


def describe(*tensors: Tensor) -> tuple[Described, ...]:
    return tuple(Described(one.data_ptr(), tuple(one.shape), one.stride()) for one in tensors)


def call(name: str, like: Tensor, arguments: ctypes.Structure) -> None:
    scratch: list[Tensor] = []  # PyTorch's allocator gives it only to later work of the same stream
    failures: list[BaseException] = []  # which cannot pass through C

    def allocate(size: int) -> int | None:
        try:
            scratch.append(like.new_empty(size, dtype=torch.uint8))
        except BaseException as failure:
            failures.append(failure)
            return None
        return int(scratch[-1].data_ptr())

    allows_tf32 = torch._C._get_fp32_precision_getter("cuda", "conv") == "tf32"
    context = Call(
        torch.cuda.current_stream().cuda_stream, Allocate(allocate), TYPES[like.dtype], allows_tf32
    )
    status = substitutes[f"warpsim_dnn_{name}"](ctypes.byref(context), ctypes.byref(arguments))
    if status != 0:
        raise (
            failures[0]
            if failures
            else RuntimeError(f"the substitute for cuDNN has failed with status {status}")
        )


def layout_of(x: Tensor, weight: Tensor) -> torch.memory_format:
    """Of the results, as PyTorch chooses it for cuDNN."""
    is_last = torch.channels_last in map(suggest_memory_format, (x, weight)) and x.dtype != torch.double
    return torch.channels_last if is_last else torch.contiguous_format


def is_substituted(x: Tensor, weight: Tensor, backend: Any) -> bool:
    """PyTorch keeps its own kernels for three dimensions and for depthwise filters."""
    return (
        backend.name in ("Slow2d", "SlowDilated2d", "SlowTranspose2d")
        and x.is_cuda
        and weight.is_cuda
        and x.dtype == weight.dtype in TYPES
    )


class Geometry:
    """A convolution in two dimensions. One in a single dimension gets a height of 1."""

    def __init__(self, x: Tensor, weight: Tensor, *settings: Any) -> None:
        stride, padding, dilation, self.is_transposed, extra, self.groups = settings
        self.is_flat = x.dim() == 3
        self.stride, self.padding = self.pair(stride, 1), self.pair(padding, 0)
        self.dilation, self.extra = self.pair(dilation, 1), self.pair(extra, 0)
        self.layout = layout_of(self.lifted(x.contiguous() if self.is_flat else x), self.lifted(weight))

    def pair(self, given: list[int], neutral: int) -> list[int]:
        return [neutral if self.is_flat else given[0], given[-1]]

    def lifted(self, tensor: Tensor) -> Tensor:
        return tensor.unsqueeze(2) if self.is_flat else tensor

    def dense(self, tensor: Tensor) -> Tensor:
        return self.lifted(tensor).contiguous(memory_format=self.layout)

    def shape_of_result(self, x: Tensor, weight: Tensor) -> list[int]:
        shape = [len(x), weight.size(1) * self.groups if self.is_transposed else len(weight)]
        for at, size in enumerate(x.shape[2:]):
            beyond = 2 * self.padding[at] - self.dilation[at] * (weight.size(2 + at) - 1) - 1
            if self.is_transposed:
                shape.append((size - 1) * self.stride[at] - beyond + self.extra[at])
            else:
                shape.append((size + beyond) // self.stride[at] + 1)
        return shape

    def compute(self, wanted: int, *given: Any) -> Tensor:
        """Of the input, the weight and the result, the wanted one is given by its shape."""
        tensors, names = list(given), ["images", "filters", "outputs"]
        like = given[wanted - 1]
        made = torch.empty(given[wanted], dtype=like.dtype, device=like.device, memory_format=self.layout)
        tensors[wanted] = made
        if self.is_transposed:
            tensors, names = tensors[::-1], names[::-1]
        settings = *self.stride, *self.padding, *self.dilation, self.groups
        call(names[wanted], like, Convolution(describe(*tensors), settings))
        return made.squeeze(2) if self.is_flat else made


def convolution(keys: Any, x: Tensor, weight: Tensor, bias: Tensor | None, *settings: Any) -> Any:
    # This also checks the shapes.
    if not is_substituted(x, weight, torch._C._select_conv_backend(x, weight, bias, *settings)):
        return own["convolution"].call_boxed(keys, x, weight, bias, *settings)
    if bias is not None and bias.dtype != x.dtype:
        raise RuntimeError(f"Input type ({x.dtype}) and bias type ({bias.dtype}) should be the same")
    geometry = Geometry(x, weight, *settings)
    x, weight = geometry.dense(x), geometry.dense(weight)
    shape = geometry.shape_of_result(x, weight)
    if min(shape) <= 0:
        raise RuntimeError(f"Calculated output size {shape} is too small")
    y = geometry.compute(2, x, weight, shape)
    return y if bias is None else y.add_(bias.view(-1, *[1] * (y.dim() - 2)))


def convolution_backward(keys: Any, dy: Tensor, x: Tensor, weight: Tensor, *rest: Any) -> Any:
    _, *settings, (wants_x, wants_weight, wants_bias) = rest
    if not is_substituted(x, weight, torch._C._select_conv_backend(x, weight, None, *settings)):
        return own["convolution_backward"].call_boxed(keys, dy, x, weight, *rest)
    geometry = Geometry(x, weight, *settings)
    dy, x, weight = map(geometry.dense, (dy, x, weight))
    if list(dy.shape) != geometry.shape_of_result(x, weight) or (dy.dtype, dy.device) != (x.dtype, x.device):
        raise RuntimeError("the gradient does not match the convolution's result")
    return (
        geometry.compute(0, x.shape, weight, dy) if wants_x else None,
        geometry.compute(1, x, weight.shape, dy) if wants_weight else None,
        dy.sum((0, 2, 3)) if wants_bias else None,
    )


def native_batch_norm(keys: Any, x: Tensor, *rest: Any) -> Any:
    """For inference, where PyTorch's own takes three launches to cuDNN's one."""
    *vectors, is_training, _, epsilon = rest
    is_usual = x.dim() == 4 and x.numel() > 0 and x.dtype in (torch.float, torch.half)
    usual = is_usual and (x.device, torch.float, x.shape[1:2], (1,))
    if is_training or any(
        one is None or (one.device, one.dtype, one.shape, one.stride()) != usual for one in vectors
    ):
        return own["native_batch_norm"].call_boxed(keys, x, *rest)
    x = x.contiguous(memory_format=suggest_memory_format(x))
    y, *kept = map(torch.empty_like, (x, *vectors[2:]))
    call(
        "normalise",
        x,
        Normalisation(describe(x, y), tuple(one.data_ptr() for one in vectors + kept), epsilon),
    )
    return y, *kept


def predict_layout(x: Tensor, weight: Tensor, backend: Any) -> Any:
    """torch.compile asks for it, and checks that the results have it."""
    return layout_of(x, weight) if is_substituted(x, weight, backend) else own_layout(x, weight, backend)


# Tensors that have passed through Python take the GIL as autograd's thread drops them, and a thread that is
# still waiting for it when Python ends aborts the process. time.sleep would count as reading a clock.
atexit.register(ctypes.CDLL(None).usleep, 50_000)

own_layout = torch._C._conv_determine_backend_memory_format
torch._C._conv_determine_backend_memory_format = predict_layout
own = {}
library = torch.library.Library("aten", "IMPL")
for operator in convolution, convolution_backward, native_batch_norm:
    own[operator.__name__] = torch.library.get_kernel(f"aten::{operator.__name__}", "CUDA")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that a kernel is replaced
        library.impl(operator.__name__, operator, "CUDA", with_keyset=True)
