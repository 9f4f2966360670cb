"""A model folder's manifest: what the model is for, and how it was made."""

import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Literal

from calc.errors import ModelError
from mhnhg.folders.migrations import upgraded_manifest

FORMAT_VERSION = 9
MANIFEST = "manifest.json"
Setting = Literal["shared", "paper"]
Cue = Literal["plain", "figure"]


@dataclass
class Progress:
    """How far a training run has come."""

    steps: int = 0
    examples: int = 0
    seconds: float = 0.0
    skipped: int = 0
    """How many batches were skipped at the start, because the model being continued had seen
    them."""


@dataclass(frozen=True)
class Bookmark:
    """What a training run needs in order to resume from its model folder."""

    run: str
    """A digest of the data and of every setting but the budget."""
    order: str
    """A digest of what decides the order of the batches."""
    is_finished: bool
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What training recorded. Each task fills in its own fields."""

    minutes: float | None = None
    validation_loss: float | None = None
    continued_from: list[str] = field(default_factory=list)
    """The commands of the earlier runs."""
    title_case: bool = False
    thousands_as_k: bool = False
    """Whether the training headlines wrote `65K` more often than `65,000`."""
    cues: list[Cue] = field(default_factory=list)
    """The decoder prefixes that a headline model has learned: for the plain voice, or for a
    figure."""
    setting: Setting | None = None
    """For MH-NHG: `shared` keeps its headline model frozen, and `paper` trains that too."""
    network: Literal["voting", "joint"] | None = None
    """Whether MH-NHG's hypotheses vote in the decoder, or join the article in the encoder."""
    joint_layers: int | None = None
    gated: bool = False
    """This field and `joint_layers` describe a joint network: see `JointForm`."""
    adapter_folder: str | None = None
    """The relative path of the adapter, if another model's folder holds it."""
    trees_folder: str | None = None
    """The relative path of the trees, if another model's folder holds them."""
    blend: dict[str, float] = field(default_factory=dict)
    """The weights of a ranker's linear blend, or of a reader's calibration."""
    joint_blend: dict[str, float] = field(default_factory=dict)
    """A ranker's weights for when a formula model takes part."""
    choice: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    """A planner's weights for each style: those of its `figure` model and its `wording` model."""


@dataclass(frozen=True)
class Manifest:
    """The contents of a model folder's `manifest.json`."""

    task: str
    base_model: str | None
    base_revision: str | None
    prompt: str | None
    data_sha256: str
    examples_seen: int
    command: str
    settings: Settings = field(default_factory=Settings)
    bookmark: Bookmark | None = None
    format_version: int = FORMAT_VERSION
    """The version that was read. The other fields are always migrated to the current one."""

    def write(self, folder: Path) -> None:
        """Save the manifest in the current format."""
        stored = asdict(self) | {"format_version": FORMAT_VERSION}
        (folder / MANIFEST).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Read and migrate a folder's manifest. Unknown settings are ignored."""
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise ModelError(
                    f"{folder} has format version {stored['format_version']}, and this numhg "
                    f"reads up to {FORMAT_VERSION}: upgrade numhg"
                )
            stored = upgraded_manifest(stored)
            given = stored.pop("settings", {})
            known = {f.name: given[f.name] for f in fields(Settings) if f.name in given}
            if mark := stored.get("bookmark"):
                stored["bookmark"] = Bookmark(**mark | {"progress": Progress(**mark["progress"])})
            return cls(**stored, settings=Settings(**known))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder / MANIFEST} is damaged: {error!r}") from error
