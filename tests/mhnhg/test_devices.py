import pytest
import torch

from calc.errors import InputError, ModelError
from mhnhg.devices import BatchSize, choose_device, precision
from mhnhg.folders.folder import resolve
from mhnhg.runtime.from_folder import load_t5


def on_cuda():
    raise torch.OutOfMemoryError("CUDA out of memory.")


def on_mps():
    raise RuntimeError("MPS backend out of memory (MPS allocated: 9.00 GB)")


exhausting = pytest.mark.parametrize(
    "exhaust", [on_cuda, on_mps, lambda: torch.empty(2**58), lambda: bytearray(2**60)]
)


@exhausting
def test_a_batch_halves_when_memory_runs_out(exhaust):
    def work(words, room=2):
        return exhaust() if len(words) > room else [word.upper() for word in words]

    words, batch = ["a", "ccc", "bb", "dddd", "e"], BatchSize(8)
    assert (batch.map(work, words, len), batch.size) == (["A", "CCC", "BB", "DDDD", "E"], 2)
    with pytest.raises(ModelError, match="too little memory for even one row"):
        batch.map(lambda words: work(words, room=0), words, len)


@exhausting
@pytest.mark.parametrize(
    "stage",
    [
        "mhnhg.folders.transformers_models.transformers.AutoConfig.from_pretrained",
        "mhnhg.runtime.from_folder.assemble",
    ],
)
def test_memory_may_run_out_while_loading(tiny_t5, monkeypatch, exhaust, stage):
    monkeypatch.setattr(stage, lambda *_, **__: exhaust())
    with pytest.raises(ModelError, match=r"^the device has too little memory for the model"):
        load_t5(resolve(tiny_t5), torch.device("cpu"))


def test_another_failure_is_not_taken_for_that():
    with pytest.raises(RuntimeError, match="size"):
        BatchSize(4).attempt(lambda size: torch.ones(size) + torch.ones(3))


def test_an_absent_device(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="--device cpu"):
        choose_device("cuda")


def test_a_gpu_that_only_emulates_bfloat16_runs_in_float32(monkeypatch):
    def supported(including_emulation=True):
        return including_emulation

    monkeypatch.setattr(torch.cuda, "is_bf16_supported", supported)
    assert precision(torch.device("cuda")) == torch.float32


def test_each_process_of_a_launch_takes_its_own_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert choose_device("auto") == torch.device("cuda", 3)
