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
    """How far a run has come."""

    steps: int = 0
    examples: int = 0
    seconds: float = 0.0
    skipped: int = 0
    """The batches at the start of its order, which the model that it continues had seen."""


@dataclass(frozen=True)
class Bookmark:
    """All that a run needs to go on from its model folder."""

    run: str
    """A digest of the data and of every setting but the budget."""
    order: str
    """A digest of what decides the order of the batches."""
    is_finished: bool
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What training found out. Each task fills in its own, and a plain checkpoint has none."""

    minutes: float | None = None
    validation_loss: float | None = None
    continued_from: list[str] = field(default_factory=list)
    """The commands of the earlier runs."""
    title_case: bool = False
    thousands_as_k: bool = False
    """Whether the training headlines wrote `65K` more often than `65,000`."""
    cues: list[Cue] = field(default_factory=list)
    """What a headline model has learned to be asked for: a plain voice, or a given figure."""
    setting: Setting | None = None
    """For MH-NHG: `shared` leaves its headline model as it was, and `paper` trains that too."""
    network: Literal["voting", "joint"] | None = None
    """Whether MH-NHG's hypotheses vote in the decoder, or join the article in the encoder."""
    joint_layers: int | None = None
    gated: bool = False
    """These two are a joint network's `JointForm`."""
    adapter_folder: str | None = None
    """Where the adapter is, from this folder, if another model holds it."""
    trees_folder: str | None = None
    """Where the trees are, from this folder, if another model holds them."""
    blend: dict[str, float] = field(default_factory=dict)
    """The weight of each term in a ranker's blend or a reader's joining.
    `joint_blend` is for when a formula model takes part."""
    joint_blend: dict[str, float] = field(default_factory=dict)
    choice: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    """A planner's weights for each style: those of its `figure` model and its `wording` model."""


@dataclass(frozen=True)
class Manifest:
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
    """Of the folder that it was read from. Its fields always have today's meaning."""

    def write(self, folder: Path) -> None:
        stored = asdict(self) | {"format_version": FORMAT_VERSION}
        (folder / MANIFEST).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """A setting that numhg does not know, such as a user's own note, is passed over."""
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
