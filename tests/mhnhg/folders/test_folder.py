import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest
import torch
from safetensors.torch import load_file, save_file

import numhg
from calc.errors import ModelError
from mhnhg.folders.folder import resolve
from mhnhg.folders.manifest import Manifest, Settings
from mhnhg.folders.transformers_models import load_tokenizer, load_trainable
from mhnhg.runtime.from_folder import load_t5
from numhg.model_choice import shipped

CPU = torch.device("cpu")


def test_a_missing_folder(tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        resolve(tmp_path / "absent")


def test_a_folder_with_no_model(tmp_path):
    with pytest.raises(ModelError, match="not a model folder"):
        resolve(tmp_path)


def test_a_newer_format(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(ModelError, match=r"format version 99.*upgrade"):
        resolve(tmp_path)


def test_settings_come_back_typed_and_a_users_own_are_passed_over(tmp_path):
    settings = Settings(title_case=True, setting="paper", joint_layers=1, blend={"ranker": 0.5})
    Manifest("mhnhg", None, None, None, "", 0, "", settings).write(tmp_path)
    stored = json.loads((tmp_path / "manifest.json").read_bytes())
    stored["settings"]["owner"] = "the night desk"
    (tmp_path / "manifest.json").write_text(json.dumps(stored))
    assert resolve(tmp_path).settings == settings


def test_a_damaged_manifest(tmp_path):
    (tmp_path / "manifest.json").write_text("{")
    with pytest.raises(ModelError, match="is damaged"):
        resolve(tmp_path)


def test_damaged_weights(tiny_t5, copy_of):
    folder = copy_of(tiny_t5)
    before = resolve(folder).fingerprint()
    (folder / "model.safetensors").write_bytes(b"cut short")
    assert resolve(folder).fingerprint() != before
    with pytest.raises(ModelError, match="cannot be loaded"):
        load_t5(resolve(folder), CPU)


def test_no_network_is_named_as_the_cause(monkeypatch):
    def offline(*_, local_files_only, **__):
        if local_files_only:
            raise huggingface_hub.errors.LocalEntryNotFoundError("not cached")
        raise ConnectionError("Name or service not known")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(ModelError, match=r"some/model.*could not be downloaded: Name or service"):
        resolve("some/model")


def test_a_cached_model_needs_no_network(tiny_t5, monkeypatch):
    def cached(*_, local_files_only, **__):
        assert local_files_only
        return tiny_t5

    monkeypatch.setattr(huggingface_hub, "snapshot_download", cached)
    assert resolve("some/model").path == tiny_t5


def test_a_folder_cannot_run_code(tiny_t5, copy_of, tmp_path):
    folder, proof = copy_of(tiny_t5), tmp_path / "ran"
    (folder / "custom.py").write_text(f"open({str(proof)!r}, 'w')")
    config = {"model_type": "custom", "auto_map": {"AutoConfig": "custom.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError):
        load_t5(resolve(folder), CPU)
    assert not proof.exists()


@pytest.mark.parametrize("kind", ["umt5", "longt5", "bart", "gpt2"])
def test_another_kind_of_model_is_refused_by_name_before_its_download(kind, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))

    def download(*_, allow_patterns, local_files_only, **__):
        assert local_files_only or all(name.endswith(".json") for name in allow_patterns)
        return tmp_path

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    for name in ("some/model", tmp_path):
        with pytest.raises(ModelError, match=f"is a {kind} model, and T5 is needed"):
            numhg.HeadlineWriter(numhg.GenerateOptions(models=[name]))


@pytest.fixture
def pinned(tiny_t5, tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    return shutil.copytree(tiny_t5, tmp_path / "models--some--model/snapshots" / ("ab" * 20))


def test_a_pinned_download_opens_offline_by_its_plain_name(pinned):
    assert resolve("some/model", needs_t5=True).path == pinned
    with pytest.raises(ModelError, match="could not be downloaded"):
        resolve("some/model", "cd" * 20)


@pytest.mark.parametrize("revision", [None, "ab" * 20])
@pytest.mark.parametrize("lost", ["tokenizer.json", "config.json", "model.safetensors"])
def test_an_incomplete_download_is_refused(pinned, lost, revision):
    (pinned / lost).unlink()
    with pytest.raises(ModelError, match="not a folder or whole in the cache"):
        resolve("some/model", revision, needs_t5=True)


def test_a_git_lfs_pointer_is_named_unless_nothing_reads_it(tiny_t5, copy_of):
    folder = copy_of(tiny_t5)
    (folder / "pytorch_model.bin").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert resolve(folder).path == folder
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=r"pytorch_model\.bin is a Git LFS pointer"):
        resolve(folder)


def test_weights_that_are_not_numbers(tiny_t5, copy_of):
    weights = load_file(path := copy_of(tiny_t5) / "model.safetensors")
    weights = {name: weight.clone() for name, weight in weights.items()}
    weights["lm_head.weight"][0, 0] = torch.nan
    save_file(weights, path)
    with pytest.raises(ModelError, match="not numbers"):
        load_t5(resolve(path.parent), CPU)


def test_training_refuses_a_folder_with_no_tokenizer(tiny_t5, copy_of, labelled, tmp_path):
    for path in (folder := copy_of(tiny_t5)).glob("tokenizer*"):
        path.unlink()
    options = numhg.TrainOptions(base=str(folder), split=False)
    with pytest.raises(ModelError, match="has no tokenizer"):
        numhg.train("headline", labelled, tmp_path / "out", options)


@pytest.mark.models
def test_a_tokenizer_may_be_only_its_sentencepiece_file(tmp_path):
    whole = shipped("formula", "base").base()
    for name in ("config.json", "spiece.model"):
        shutil.copy(whole.path / name, tmp_path)
    bare, full = (load_tokenizer(f)("Fire kills 1,200 hens") for f in (resolve(tmp_path), whole))
    assert bare == full


def test_an_adapter_is_read_onto_the_cpu_where_there_is_a_gpu(monkeypatch):
    monkeypatch.setattr("peft.utils.save_and_load.infer_device", lambda: "cuda")
    monkeypatch.setattr("peft.peft_model.infer_device", lambda: "cuda")
    network = load_trainable(resolve(Path(__file__).parents[2] / "formats/1/headline"))
    assert {weight.device for weight in network.parameters()} == {CPU}


def test_a_folder_under_one_named_snapshots_is_no_hub_commit(tiny_t5, tmp_path):
    folders = [shutil.copytree(tiny_t5, tmp_path / run / "snapshots" / "best") for run in "ab"]
    (folders[1] / "generation_config.json").write_text("{}")
    one, other = map(resolve, folders)
    assert one.revision is None and one.absolute_name == str(folders[0].resolve())
    assert one.fingerprint() != other.fingerprint()
    assert one.network_fingerprint() != other.network_fingerprint()
