"""The flags that say where a job's input comes from, and where its results go."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from calc.errors import InputError


@dataclass(frozen=True)
class Request:
    """The input and output flags of a job's command."""

    source: str | None = None
    output: Path | None = None
    text: str | None = None
    headline: Sequence[str] = ()
    explain: bool = False
    resume: bool = False
    ray: str | None = None
    readable: bool = False
    predictions: str | None = None
    draft: str | None = None
    hypotheses: Sequence[str] = ()

    def __post_init__(self) -> None:
        if (self.source is None) == (self.text is None):
            raise InputError("give either a file (- for standard input) or --text ARTICLE")
        if self.predictions and (self.text is not None or self.headline):
            raise InputError("--predictions goes with a file of articles, and no --headline")
        if self.hypotheses and self.text is not None:
            raise InputError("--hypotheses goes with a file of articles, and not with --text")
        if self.draft and (self.headline or self.predictions or self.resume or self.ray):
            raise InputError("--draft goes with no --headline, --predictions, --resume or --ray")
        if self.draft == self.source == "-":
            raise InputError("standard input can be the sources or the draft, and not both")
        if self.resume and (self.output is None or self.text is not None or self.headline):
            raise InputError("--resume needs a file of rows, and the -o of the stopped run")
