"""The trainer's options. They have their own module, so that reading them does not import torch."""

from dataclasses import asdict, dataclass
from typing import Any, get_args

from calc.errors import InputError
from mhnhg.folders.manifest import Setting
from mhnhg.search.requests import SEARCHES, read_searches

_BUDGET = ("epochs", "minutes", "pause_after")
_FREE = (*_BUDGET, "checkpoint_minutes", "validate_every", "device", "bfloat16")


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """How to train. The run ends at whichever budget is spent first; with neither, one epoch."""

    base: str | None = None
    """A hub id, a folder or `shipped:base`; each task has a default. An adapter is continued."""
    epochs: float | None = None
    minutes: float | None = None
    lora_rank: int = 8
    """0 trains all weights."""
    encoder_layers: int = 4
    """How many of the encoder's top layers get LoRA. Those below need no backward pass."""
    article_tokens: int = 512
    batch_size: int = 8
    learning_rate: float | None = None
    """By default 1e-3 for LoRA, and 1e-4 for all weights."""
    dropout: float = 0.0
    int8: bool = False
    """On a CPU, use int8 below the lowest encoder layer that learns, and for hypotheses."""
    bfloat16: bool = False
    """On a CPU, multiply in bfloat16. Faster with AVX512-BF16 or AMX, and far slower without."""
    split: bool = True
    """Keep the `stack` and `tune` articles out of training."""
    setting: Setting = "shared"
    """Whether MH-NHG keeps its headline model frozen (`shared`), or trains it too (`paper`)."""
    searches: str = SEARCHES
    """How MH-NHG's hypotheses are made, for rows that have none."""
    all_nodes: bool = False
    """For the `paper` setting: decode every node at every step, and not one drawn at random."""
    formula_model: str | None = None
    """For a ranker: the model whose proposals it learns to weigh, if not the shipped one."""
    checkpoint_minutes: float = 5.0
    device: str = "auto"
    seed: int = 0
    pause_after: float | None = None
    """After this many minutes, write the model folder and return. The same call then resumes."""
    rivals: bool = False
    """A headline model also learns to prefer each headline's number to the ranker's next best."""
    rank: bool = False
    """A headline model also learns to prefer the better of each row's `hypotheses`."""
    figures: bool = False
    """A headline model also learns to write around a figure that it is given."""
    validate_every: float = 0.25
    """How often to validate, in epochs."""
    joint_layers: int | None = None
    """For the `paper` setting: how many top encoder layers see both texts, if not all of them."""
    gated: bool = False
    """For the `paper` setting: the decoder reads the article's states plus a gate times G."""
    prompt: str | None = None
    """The model's input, with the fields of the task's own prompt, as in `headline: {article}`."""

    def __post_init__(self) -> None:
        for name in (*_BUDGET, "batch_size", "learning_rate", "validate_every", "joint_layers"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} must be above 0, not {value}")
        for name, least in (("lora_rank", 0), ("encoder_layers", 0), ("article_tokens", 32)):
            if getattr(self, name) < least:
                raise InputError(f"{name} must be at least {least}, not {getattr(self, name)}")
        if not 0 <= self.seed < 2**31:
            raise InputError(f"seed must be from 0 to {2**31 - 1}, not {self.seed}")
        if self.setting not in get_args(Setting):
            raise InputError(f"setting must be shared or paper, not {self.setting!r}")
        if (self.joint_layers or self.gated) and self.setting != "paper":
            raise InputError("--joint-layers and --gated go with --setting paper")
        read_searches(self.searches)
        if not 0 <= self.dropout < 1:
            raise InputError(f"dropout must be from 0 to below 1, not {self.dropout}")

    def recipe(self) -> dict[str, Any]:
        """Return the settings that a resumed run must keep. Its budget and hardware may change."""
        return {name: value for name, value in asdict(self).items() if name not in _FREE}
