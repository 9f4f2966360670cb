import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from mhnhg.folders.cache import cached
from mhnhg.folders.folder import resolve
from mhnhg.runtime.int8 import has_int8

BUILD = {"layers": 2}


@pytest.fixture
def load(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMHG_CACHE", str(tmp_path / "cache"))

    def convert():
        run.conversions += 1
        return BUILD, {"weight": torch.arange(4, dtype=torch.int8)}

    def run(folder=tiny_t5):
        build, tensors = cached("int8", resolve(folder).network_fingerprint(), convert)
        assert (build, tensors["weight"].tolist()) == (BUILD, [0, 1, 2, 3])
        return run.conversions

    run.conversions = 0
    return run


def test_a_model_is_converted_once_when_two_start_together(load):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: load(), range(2)))
    assert load() == 1


def test_only_the_t5s_own_files_call_for_another_copy(load, tiny_t5, copy_of):
    folder = copy_of(tiny_t5)
    (folder / "fusion.safetensors").write_bytes(b"MH-NHG's")
    assert (load(), load(folder)) == (1, 1)
    (folder / "model.safetensors").write_bytes(b"trained further")
    assert load(folder) == 2


@pytest.mark.parametrize("damage", [lambda data: data[:-2], lambda data: data[:-1] + b"\x02"])
def test_a_damaged_copy_is_made_again(load, tmp_path, damage):
    load()
    (copy,) = tmp_path.rglob("*.safetensors")
    copy.write_bytes(damage(copy.read_bytes()))
    assert (load(), load()) == (2, 2)


def test_a_cache_that_cannot_be_written_costs_only_time(load, tmp_path, caplog):
    (tmp_path / "cache").write_text("a file is in the way")
    assert (load(), load()) == (1, 2)
    assert "NUMHG_CACHE" in caplog.text


def test_the_copies_that_were_used_longest_ago_make_room(load, tmp_path):
    (folder := tmp_path / "cache/int8").mkdir(parents=True)
    for age in range(9):
        (folder / f"{age}.safetensors").touch()
        os.utime(folder / f"{age}.safetensors", (1000 - age,) * 2)
    load()
    assert sorted(path.stem for path in folder.glob("?.safetensors")) == list("0123456")


def test_models_that_have_their_copies_run_without_transformers(tiny_t5, tiny_deberta):
    program = """if True:
        import sys
        from mhnhg.folders.folder import resolve
        from numhg.models import Model
        from numhg.reader.reader import Reader

        Model("headline", resolve(sys.argv[1]), "cpu").searcher.encode(["a"])
        Reader(Model("reader", resolve(sys.argv[2]), "cpu")).log_odds([("a", "b")])
        print("transformers" in sys.modules)
    """
    command = [sys.executable, "-c", program, tiny_t5, tiny_deberta]
    if not has_int8():
        pytest.skip("only int8 models have copies")
    runs = [subprocess.check_output(command, text=True) for _ in range(2)]
    assert runs[1].split() == ["False"]
