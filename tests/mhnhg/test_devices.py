import re

import pytest
import torch

from calc.errors import InputError, ModelError
from mhnhg import devices
from mhnhg.devices import BatchSize, choose_device, gpu_batch, precision
from mhnhg.folders.folder import resolve
from mhnhg.runtime.from_folder import load_t5


@pytest.fixture(autouse=True)
def choosing_again():
    choose_device.cache_clear()
    yield
    choose_device.cache_clear()


@pytest.fixture
def with_a_gpu(monkeypatch):
    """Pretend that there is a GPU, whose probe gives `change` of the CPU's result."""

    def install(change):
        right = devices._probe(torch.device("cpu"))
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
        monkeypatch.setattr(
            devices, "_probe", lambda d: right if d.type == "cpu" else change(right)
        )

    return install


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


def test_each_process_of_a_launch_takes_its_own_gpu(monkeypatch, with_a_gpu):
    with_a_gpu(lambda result: result)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert choose_device("auto") == torch.device("cuda", 3)


def unsupported(_):
    raise RuntimeError("CUDA error: no kernel image is available\nCompile with TORCH_USE_CUDA_DSA")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (unsupported, "torch fails on it (CUDA error: no kernel image is available)"),
        (torch.zeros_like, "it gives other results than the CPU"),
        (lambda result: result * torch.nan, "it gives other results than the CPU"),
    ],
)
def test_a_faulty_gpu_is_passed_over_with_one_note_or_refused_by_name(
    with_a_gpu, caplog, change, cause
):
    with_a_gpu(change)
    assert choose_device("auto") == choose_device("auto") == torch.device("cpu")
    assert caplog.text.count(cause) == 1
    with pytest.raises(InputError, match=re.escape(f"{cause}: use --device cpu")):
        choose_device("cuda")


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_the_real_probe_fails_on_a_gpu_that_torch_cannot_use(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device("auto").type != "cuda"


@pytest.mark.parametrize(("gigabytes", "batch"), [(0.1, 1), (9, 10), (80, 64)])
def test_a_batch_is_sized_from_the_free_memory(monkeypatch, gigabytes, batch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (gigabytes * 1e9, 80e9))
    monkeypatch.setattr(torch.mps, "recommended_max_memory", lambda: (gigabytes + 3) * 1e9)
    monkeypatch.setattr(torch.mps, "driver_allocated_memory", lambda: 3e9)
    assert [gpu_batch(torch.device(kind), 290e6) for kind in ("cuda", "mps")] == [batch] * 2


def test_the_cache_of_mps_is_emptied_before_another_try(monkeypatch):
    emptied = []
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.mps, "empty_cache", lambda: emptied.append(True))
    assert BatchSize(8).attempt(lambda size: size if emptied else on_mps()) == 4


def test_float32_means_float32_on_cuda(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    dtypes = [precision(torch.device("cuda"), is_reduced) for is_reduced in (True, False)]
    assert dtypes == [torch.bfloat16, torch.float32]
