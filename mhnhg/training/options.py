"""The trainer's options. They have their own module, so that reading them does not import torch."""

import math
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from calc.arguments import POSITIVE, Range, check_fields
from calc.errors import InputError
from mhnhg.folders.manifest import Setting
from mhnhg.search.requests import SEARCHES, read_searches

_BELOW_ONE = Range(0, math.nextafter(1, 0), "from 0 to below 1")
_FREE = "epochs minutes pause_after checkpoint_minutes validate_every device bfloat16".split()


@dataclass(frozen=True, kw_only=True)
class TrainOptions:
    """How to train. The run ends at whichever budget is spent first; with neither, one epoch."""

    base: str | None = None
    """A hub id, a folder or `shipped:base`; each task has a default. An adapter is continued."""
    epochs: Annotated[float | None, POSITIVE] = None
    minutes: Annotated[float | None, POSITIVE] = None
    lora_rank: Annotated[int, Range(0)] = 8
    """0 trains all weights."""
    encoder_layers: Annotated[int, Range(0)] = 4
    """How many of the encoder's top layers get LoRA. Those below need no backward pass."""
    article_tokens: Annotated[int, Range(32)] = 512
    batch_size: Annotated[int, POSITIVE] = 8
    learning_rate: Annotated[float | None, POSITIVE] = None
    """By default 1e-3 for LoRA, and 1e-4 for all weights."""
    dropout: Annotated[float, _BELOW_ONE] = 0.0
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
    seed: Annotated[int, Range(0, 2**31 - 1)] = 0
    pause_after: Annotated[float | None, POSITIVE] = None
    """After this many minutes, write the model folder and return. The same call then resumes."""
    rivals: bool = False
    """A headline model also learns to prefer each headline's number to the ranker's next best."""
    rank: bool = False
    """A headline model also learns to prefer the better of each row's `hypotheses`."""
    figures: bool = False
    """A headline model also learns to write around a figure that it is given."""
    validate_every: Annotated[float, POSITIVE] = 0.25
    """How often to validate, in epochs."""
    joint_layers: Annotated[int | None, POSITIVE] = None
    """For the `paper` setting: how many top encoder layers see both texts, if not all of them."""
    gated: bool = False
    """For the `paper` setting: the decoder reads the article's states plus a gate times G."""
    prompt: str | None = None
    """The model's input, with the fields of the task's own prompt, as in `headline: {article}`."""

    def __post_init__(self) -> None:
        check_fields(self, self)
        if (self.joint_layers or self.gated) and self.setting != "paper":
            raise InputError("--joint-layers and --gated go with --setting paper")
        read_searches(self.searches)

    def recipe(self) -> dict[str, Any]:
        """Return the settings that a resumed run must keep. Its budget and hardware may change."""
        return {name: value for name, value in asdict(self).items() if name not in _FREE}
