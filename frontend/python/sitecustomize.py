"""Python runs this as it starts in a traced program, whose PYTHONPATH begins with this folder."""

from __future__ import annotations

import ctypes
import faulthandler
import importlib.machinery
import importlib.util
import os
import signal
import sys
from collections.abc import Sequence
from types import ModuleType

process = ctypes.CDLL(None)


def share_stack() -> None:
    """Lets the stand-in runtime ask for its thread's stack with a signal, which needs no interpreter lock."""
    number = signal.SIGRTMAX - 3
    reader, writer = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    faulthandler.unregister(number)
    # Python restores this as it ends, and destructors may launch kernels after that.
    signal.signal(number, signal.SIG_IGN)
    faulthandler.register(number, writer, all_threads=False)
    process.warpsim_follow_python(number, reader)


def hide_cudnn(torch_c: ModuleType) -> None:
    """PyTorch then takes its own kernels, even if the script switches cuDNN on."""
    set_enabled = torch_c._set_cudnn_enabled
    set_enabled(False)
    vars(torch_c)["_set_cudnn_enabled"] = lambda _wanted: None
    process.warpsim_note_hidden_cudnn()


def add_substitutes(torch: ModuleType) -> None:
    # Before version 2.9, PyTorch cannot give a call back to its own kernel, so it keeps them all.
    if hasattr(torch.library, "get_kernel"):
        importlib.import_module("warpsim_dnn")


class TorchFinder:
    """Steps in after PyTorch's import, and after that of its C++ module, which torch.backends then binds."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, _target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        follow = {"torch._C": hide_cudnn, "torch": add_substitutes}.get(name)
        spec = follow and importlib.machinery.PathFinder.find_spec(name, path)
        if follow is None or spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def exec_module(module: ModuleType) -> None:
            execute(module)
            follow(module)

        vars(spec.loader)["exec_module"] = exec_module
        return spec


def run_hidden_namesake() -> None:
    """Runs the sitecustomize that Python would have found without this one."""
    others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


# A program may start Python without the stand-ins.
if hasattr(process, "warpsim_follow_python"):
    share_stack()
    os.register_at_fork(after_in_child=share_stack)  # each process needs a pipe of its own
    sys.meta_path.insert(0, TorchFinder)
run_hidden_namesake()
