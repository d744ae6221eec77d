"""The stock wheels of PyTorch, Triton and others. The programs check their own values."""

import json
import re
import runpy
from pathlib import Path

import pytest

import warpsim

PROGRAMS = Path(__file__).parent / "programs"
VALIDATION = Path(__file__).parents[2] / "validation"


def substitutes(result):
    return " ".join(kernel.name for kernel in result.kernels if kernel.data.get("substitute"))


@pytest.mark.parametrize(
    ("case", "gpu", "substitute"),
    [
        ("llama", "h100", "flash_fwd"),
        ("llama", "rtx4090", "blas_gemm"),
        ("training", "h100", "flash_bwd"),
        ("resnet", "rtx4090", "dnn_implicit_gemm"),
        ("gpt2", "h100", "blas_gemv"),
        ("compiled", "h100", "blas_gemm"),
    ],
)
def test_pytorch(case, gpu, substitute):
    found = substitutes(warpsim.run(PROGRAMS / "pytorch.py", args=[case], gpu=gpu))
    assert substitute in found and "CUDAFunctor_add" not in found
    assert gpu == "h100" or "flash" not in found


@pytest.mark.parametrize(
    ("case", "gpu", "substitute"),
    [
        ("shapes", "h100", "dnn_implicit_gemm_wgmma"),
        ("shapes", "a100", "dnn_implicit_gemm_mma"),
        ("normalisation", "h100", "dnn_normalise"),
        ("mistakes", "h100", "dnn_implicit_gemm"),
        ("own_kernels", "h100", "vol2col"),
        ("compiled", "h100", "dnn_implicit_gemm"),
    ],
)
def test_convolutions(case, gpu, substitute):
    result = warpsim.run(PROGRAMS / "convolutions.py", args=[case], gpu=gpu)
    assert substitute in substitutes(result)
    assert all(
        one.data.get("python_line", "convolutions").startswith("convolutions") for one in result.kernels
    )


@pytest.mark.parametrize(
    ("what", "name", "most"),
    [
        ("models", "resnet", 0.1),
        ("models", "llama", 0.2),
        ("models", "training", 0.2),
        ("autotune", "softmax", 0.05),
    ],
)
def test_against_an_h100(what, name, most):
    errors = dict(runpy.run_path(VALIDATION / "frameworks/timed/compare.py")[what]([name]))
    assert max(map(abs, errors.values())) <= most, errors


def test_events_show_the_simulated_time():
    result = warpsim.run(PROGRAMS / "pytorch.py", args=["events"])
    seconds = float(re.search(r"milliseconds (\S+)", result.text)[1]) / 1000
    assert seconds == pytest.approx(result.kernels[-1].data["warm_seconds"], rel=0.3)


def test_an_extension(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "twice" in warpsim.run(PROGRAMS / "pytorch.py", args=["extension"]).kernels[0].name


def test_triton():
    result = warpsim.run(PROGRAMS / "triton_cases.py", args=["kernels"])
    assert [kernel.name for kernel in result.kernels] == ["row_kernel", "row_kernel", "attention_kernel"]


def test_the_autotuner_takes_the_tile_that_is_faster_in_the_model():
    result = warpsim.run(PROGRAMS / "triton_cases.py", args=["autotune"], gpu="rtx4090")
    fastest = min((one for one in result.kernels if one.name == "matmul_kernel"), key=lambda one: one.cycles)
    assert f"tile {512 // fastest.data['grid'][0]}" in result.text


@pytest.mark.parametrize("case", ["with_numba", "with_cuda_core"])
def test_others(case):
    assert "square" in warpsim.run(PROGRAMS / "others.py", args=[case]).kernels[0].name


def test_cupy_is_told_to_capture():
    with pytest.raises(warpsim.InputError, match="the Python module .* `warpsim capture`"):
        warpsim.run(PROGRAMS / "others.py", args=["with_cupy"])


@pytest.mark.parametrize("script", ["cublas_gemm", "llama_layer", "triton_kernels"])
def test_a_script_takes_about_as_long_as_on_an_h200(script):
    measured = json.loads((VALIDATION / f"measured/h200/frameworks/{script}.json").read_text())
    cycles = sum(kernel["cycles"] for kernel in measured["kernels"])
    result = warpsim.run(VALIDATION / f"frameworks/{script}.py", gpu="h200", profile_from_start=False)
    assert sum(kernel.cycles for kernel in result.kernels) == pytest.approx(cycles, rel=0.1)
