"""Compares warpsim with what an H100 80GB HBM3 took: compare.py models|convolutions|autotune [NAME...]

It needs the warpsim package and the frameworks. The names pick scripts, kernels, or rows by their number.
"""

import csv
import re
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import warpsim

HERE = Path(__file__).parent
MODELS = HERE / "../../../tests/python/programs/pytorch.py"
# An empty kernel takes 0.83 microseconds in torch.profiler on the H100, and 2.03 in warpsim's report, which
# counts as Nsight Compute does.
PROFILERS_DIFFER_BY = 1.20

Errors = Iterator[tuple[str, float]]


def measured(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((HERE / f"{name}.h100.csv").read_text().splitlines()))


def profiled_microseconds(kernels: Sequence[warpsim.Kernel]) -> float:
    return sum(one.seconds * 1e6 - PROFILERS_DIFFER_BY for one in kernels)


def models(names: Sequence[str]) -> Errors:
    for row in measured("models"):
        if row["script"] in names or not names:
            result = warpsim.run(MODELS, args=[row["script"]], gpu="h100", cache_control="none")
            yield row["script"], profiled_microseconds(result.kernels) / float(row["microseconds"]) - 1
            if nsight := row["nsight_microseconds"]:
                reported = sum(one.seconds * 1e6 for one in result.kernels)
                yield row["script"] + " in Nsight Compute", reported / float(nsight) - 1


def convolutions(names: Sequence[str]) -> Errors:
    rows = measured("convolutions")
    numbers = names or [str(number) for number in range(len(rows))]
    result = warpsim.run(HERE / "convolutions.py", args=numbers, gpu="h100", cache_control="none")
    for number in numbers:
        *shape, microseconds = rows[int(number)].values()
        own = [one for one in result.kernels if one.data.get("ranges") == [number]]
        yield " ".join([number, *shape]), profiled_microseconds(own) / float(microseconds) - 1


def autotune(names: Sequence[str]) -> Errors:
    """How much slower than the best candidate the chosen one is on the GPU."""
    for name in names or ["matmul", "softmax", "attention"]:
        rows = [row for row in measured("autotune") if row["kernel"] == name]
        times = [float(row["first_microseconds"]) + float(row["second_microseconds"]) for row in rows]
        text = warpsim.run(HERE / "autotune.py", args=[name], gpu="h100").text
        [chosen] = re.findall(r",(\d+),[\d.]+,chosen", text)
        yield name, times[int(chosen)] / min(times) - 1


if __name__ == "__main__":
    errors = []
    for name, error in globals()[sys.argv[1]](sys.argv[2:]):
        print(f"{name}: {error:+.1%}", flush=True)
        errors.append(abs(error))
    print(f"mean of {len(errors)} absolute errors: {statistics.mean(errors):.1%}")
