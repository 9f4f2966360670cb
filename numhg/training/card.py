"""A trained folder's model card, in the form that the Hugging Face hub shows."""

from pathlib import Path

import yaml

from mhnhg.folders.manifest import MANIFEST, Manifest
from numhg.training.tasks import TASKS

CARD = "README.md"


def write_card(folder: Path, manifest: Manifest) -> None:
    """Write the model card, unless its owner has edited it.

    Call this before saving the manifest.
    """
    path, is_adapter = folder / CARD, (folder / "adapter_config.json").exists()
    earlier = _card(Manifest.read(folder), is_adapter) if (folder / MANIFEST).exists() else ""
    if not path.exists() or path.read_bytes() == earlier.encode():
        path.write_bytes(_card(manifest, is_adapter).encode())


def _card(manifest: Manifest, is_adapter: bool) -> str:
    metadata: dict[str, object] = {"language": "en", "tags": ["numhg", manifest.task]}
    base = manifest.base_model and Path(manifest.base_model).name
    if manifest.base_revision:  # A folder's path means nothing to anyone else.
        metadata["base_model"] = base = manifest.base_model
    if is_adapter:
        metadata["library_name"] = "peft"
    loss = manifest.settings.validation_loss
    facts = {
        "Base model": base,
        "Prompt": manifest.prompt and f"`{manifest.prompt}`",
        "Examples seen": f"{manifest.examples_seen:,}",
        "Validation loss": None if loss is None else f"{loss:.3f}",
        "SHA-256 of the data": manifest.data_sha256,
    }
    lines = [
        "---",
        yaml.safe_dump(metadata).strip(),
        "---\n",
        f"# A numhg {manifest.task} model\n",
        f"Use it with `numhg {TASKS[manifest.task].used_by} INPUT --model DIR`.\n",
        *(f"- {name}: {value}" for name, value in facts.items() if value),
        "\nIt was trained by:\n\n```",
        *manifest.settings.continued_from,
        manifest.command,
        "```\n",
        "The licences of its base model and of its training data apply to it.\n",
    ]
    return "\n".join(lines)
