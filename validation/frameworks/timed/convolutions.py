"""Runs some rows of convolutions.h100.csv twice, the second time in a range: convolutions.py ROW..."""

import csv
import sys
from pathlib import Path

import torch

ROWS = list(csv.DictReader(Path(__file__).with_suffix(".h100.csv").read_text().splitlines()))


def run(number: int) -> None:
    row = ROWS[number]
    images, channels, side, filters, taps, stride, groups = map(int, list(row.values())[3:-1])
    padding = 0 if taps == stride else taps // 2
    places = (side + 2 * padding - taps) // stride + 1
    dtype = torch.half if row["type"] == "f16" else torch.float
    layout = torch.channels_last if row["layout"] == "nhwc" else torch.contiguous_format
    x, weight, dy = (
        torch.zeros(count, planes, size, size, dtype=dtype).contiguous(memory_format=layout).cuda()
        for count, planes, size in [
            (images, channels, side),
            (filters, channels // groups, taps),
            (images, filters, places),
        ]
    )
    torch.backends.cudnn.allow_tf32 = row["type"] != "f32"
    settings = [stride] * 2, [padding] * 2, [1, 1], False, [0, 0], groups
    wanted = [row["result"] == "images", row["result"] == "filters", False]
    for name in "warm-up", str(number):
        with torch.cuda.nvtx.range(name):
            if any(wanted):
                torch.ops.aten.convolution_backward(dy, x, weight, None, *settings, wanted)
            else:
                torch.convolution(x, weight, None, *settings)
        torch.cuda.synchronize()


for word in sys.argv[1:]:
    run(int(word))
