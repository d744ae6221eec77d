"""Whole models with random weights, to capture on a GPU: warpsim capture --profile-from-start off ..."""

import argparse
import json
import statistics
from collections.abc import Callable
from typing import Any

import torch
import transformers

# Each phase is an NVTX range. It may use what the phase before it has left.
Phases = dict[str, Callable[[], torch.Tensor]]


def llama() -> Phases:
    """Llama 3 8B's shape in BF16: a prefill of 512 tokens, and one decode step."""
    config = transformers.LlamaConfig(
        vocab_size=128256, hidden_size=4096, intermediate_size=14336, num_key_value_heads=8
    )
    with torch.device("cuda"):
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
    prompt = torch.randint(config.vocab_size, (1, 512), device="cuda")
    latest: Any = None

    @torch.no_grad()
    def step(is_first: bool) -> torch.Tensor:
        nonlocal latest
        tokens = prompt if is_first else latest.logits.argmax(-1)
        latest = model(tokens, past_key_values=None if is_first else latest.past_key_values, logits_to_keep=1)
        return latest.logits

    return {"prefill": lambda: step(True), "decode": lambda: step(False)}


def resnet() -> Phases:
    """ResNet-50 in FP16 on eight images."""
    import torchvision

    model = torchvision.models.resnet50().eval().to("cuda", torch.float16, memory_format=torch.channels_last)
    images = torch.randn(8, 3, 224, 224).to("cuda", torch.float16, memory_format=torch.channels_last)
    return {"inference": torch.no_grad()(lambda: model(images))}


def training() -> Phases:
    """A step of AdamW on four of GPT-2's layers, with autocast, on two sequences of 512 tokens."""
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=4, use_cache=False)).cuda()
    optimiser = torch.optim.AdamW(model.parameters(), fused=True, capturable=True)
    tokens = torch.randint(model.config.vocab_size, (2, 512), device="cuda")

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, cache_enabled=False):
            loss = model(tokens, labels=tokens).loss
        loss.backward()
        optimiser.step()
        return loss.detach()

    return {"step": step}


def as_graph(work: Callable[[], torch.Tensor]) -> Callable[[], torch.Tensor]:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = work()

    def replay() -> torch.Tensor:
        graph.replay()
        return result

    return replay


def busy_microseconds(work: Callable[[], torch.Tensor]) -> float:
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        work()
        torch.cuda.synchronize()
    events = [event for event in profile.events() if not event.name.startswith(("Memcpy", "Memset"))]
    return float(sum(event.self_device_time_total for event in events))


def prepare(name: str, in_graphs: bool) -> Phases:
    torch.manual_seed(1)
    phases = {"llama": llama, "resnet": resnet, "training": training}[name]()
    # A graph's warm-up must not be in the default stream.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for work in phases.values():
            work()
    torch.cuda.synchronize()
    return {phase: as_graph(work) if in_graphs else work for phase, work in phases.items()}


def busy_times(phases: Phases) -> dict[str, float]:
    """The time of each phase's kernels, as the median of five runs."""
    runs = [{phase: busy_microseconds(work) for phase, work in phases.items()} for _ in range(5)]
    return {phase: round(statistics.median(run[phase] for run in runs), 1) for phase in phases}


def run_once(phases: Phases) -> None:
    results = {}
    torch.cuda.profiler.start()
    for phase, work in phases.items():
        with torch.cuda.nvtx.range(phase):
            results[phase] = work()
    torch.cuda.synchronize()
    torch.cuda.profiler.stop()
    for phase, result in results.items():
        print(phase, result.double().abs().sum().item())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["llama", "resnet", "training"])
    parser.add_argument("--graphs", action="store_true", help="run each phase as a CUDA Graph")
    parser.add_argument("--time", action="store_true", help="print each phase's busy time in microseconds")
    arguments = parser.parse_args()
    chosen = prepare(arguments.model, arguments.graphs)
    if arguments.time:
        print(json.dumps({"card": torch.cuda.get_device_name(), **busy_times(chosen)}))
    else:
        run_once(chosen)
