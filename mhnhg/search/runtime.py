"""Which engine answers a beam search."""

from collections.abc import Sequence
from typing import Protocol

from mhnhg.search.requests import Hypothesis, Search
from mhnhg.search.torch_engine import TorchBeams
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.loading import choose_device, load_network
from mhnhg.t5.tokenizer import Tokenizer


class Beams(Protocol):
    def search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first by mean log probability."""


def open_beams(
    folder: ModelFolder, tokenizer: Tokenizer, device: str, int8: bool, smoothed: bool = False
) -> Beams:
    """For beam search alone, CTranslate2 is the faster way to int8. `smoothed` is for its copy."""
    chosen = choose_device(device)
    if int8 and chosen.type == "cpu":
        from mhnhg.search.ctranslate2_engine import CTranslate2Beams

        return CTranslate2Beams(folder, tokenizer, smoothed)
    return TorchBeams(load_network(folder, chosen), tokenizer)
