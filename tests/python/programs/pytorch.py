"""Each case computes on the GPU and on the processor, and fails unless they agree: pytorch.py CASE"""

import copy
import sys

import torch
from torch import nn
from torch.nn import functional

torch.manual_seed(0)
torch.backends.cudnn.enabled = True  # as many scripts do


def check(work, *inputs, tolerance=1e-4):
    got = work(*(copy.deepcopy(one).cuda() for one in inputs)).detach().cpu().float()
    expected = work(*inputs).detach().float()
    assert (got - expected).abs().max() <= tolerance * expected.abs().max()


def small_llama():
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": 256, "intermediate_size": 512, "num_attention_heads": 4, "num_key_value_heads": 2}
    return LlamaForCausalLM(LlamaConfig(vocab_size=1000, num_hidden_layers=2, **sizes))


def llama():
    tokens = torch.randint(1000, (1, 32))
    check(lambda model, x: model(x).logits, small_llama().bfloat16().eval(), tokens, tolerance=0.03)


def training():
    def step(model, tokens):
        optimiser = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)
        before = nn.utils.parameters_to_vector(model.parameters())
        with torch.autocast(tokens.device.type, torch.bfloat16):
            loss = model(tokens, labels=tokens).loss
        loss.backward()
        optimiser.step()
        return nn.utils.parameters_to_vector(model.parameters()) - before

    check(step, small_llama(), torch.randint(1000, (2, 32)), tolerance=0.03)


def resnet():
    from torchvision.models import resnet50

    with torch.inference_mode():
        image = torch.randn(1, 3, 224, 224)
        check(lambda model, x: model(x), resnet50().eval(), image, tolerance=2e-3)  # for TF32


def gpt2():
    from transformers import AutoModelForCausalLM, AutoTokenizer

    name = "openai-community/gpt2"
    prompt = AutoTokenizer.from_pretrained(name)("The simulator runs on a laptop, and", return_tensors="pt")
    model = AutoModelForCausalLM.from_pretrained(name)
    check(
        lambda m, x: m.generate(x, max_new_tokens=16, do_sample=False), model, prompt.input_ids, tolerance=0
    )


def compiled():
    def layer(x, weights):
        return (functional.gelu(x @ weights) * 2).softmax(-1)

    def thrice(x, weights):
        # It warms up, records a CUDA Graph, and then replays that.
        work = torch.compile(layer, mode="reduce-overhead") if x.is_cuda else layer
        return sum(work(x + step, weights).clone() for step in range(3))

    check(thrice, torch.randn(16, 128), torch.randn(128, 128) / 10)


def events():
    x = torch.ones(1 << 22, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    x.add_(1)
    start.record()
    x.add_(1)
    end.record()
    end.synchronize()
    print("milliseconds", start.elapsed_time(end))


def extension():
    from torch.utils.cpp_extension import load_inline

    source = """
    #include <ATen/ATen.h>
    __global__ void twice(float* x) { x[threadIdx.x] *= 2; }
    TORCH_LIBRARY(own, m) {
      m.def("twice", [](at::Tensor x) { twice<<<1, x.numel()>>>(x.data_ptr<float>()); return x.clone(); });
    }"""
    source = "#include <torch/library.h>\n" + source
    load_inline("own", "", source, is_python_module=False, no_implicit_headers=True, build_directory=".")
    check(lambda x: torch.ops.own.twice(x) if x.is_cuda else 2 * x, torch.randn(100))


# torchvision imports any module of this name.
if __name__ == "__main__":
    globals()[sys.argv[1]]()
