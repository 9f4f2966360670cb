import json

import huggingface_hub
import pytest
import torch

from calc.errors import InputError, ModelError
from mhnhg.t5.folder import resolve
from mhnhg.t5.loading import choose_device, load_network
from mhnhg.t5.manifest import Manifest, Settings

CPU = torch.device("cpu")


def test_a_missing_folder(tmp_path):
    with pytest.raises(ModelError, match="no model folder"):
        resolve(tmp_path / "absent")


def test_a_folder_with_no_model(tmp_path):
    with pytest.raises(ModelError, match="not a model folder"):
        resolve(tmp_path)


def test_a_newer_format(tmp_path):
    Manifest("headline", None, None, None, "", 0, "", format_version=99).write(tmp_path)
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
        load_network(resolve(folder), CPU)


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
        load_network(resolve(folder), CPU)
    assert not proof.exists()


def test_an_absent_device(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="--device cpu"):
        choose_device("cuda")
