"""A beam search that is held to one figure: it writes that once, and no other digit."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import reduce

import torch
from torch import Tensor

from mhnhg.search.frontiers import Beam, Path

_DIGIT = re.compile(r"\d")
_BARRED = -1


class Spellings:
    """A vocabulary by its characters, so that a figure may be cut into tokens in any way."""

    def __init__(self, vocabulary: Mapping[str, int], size: int) -> None:
        self._size = size
        self._by_initial: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self._with_digit: list[tuple[str, int]] = []
        for token, index in vocabulary.items():
            text = token.replace("▁", " ")
            self._by_initial[text[0]].append((text, index))
            if digit := _DIGIT.search(text):
                self._with_digit.append((text[digit.start() :], index))

    def moves(self, figure: str) -> Tensor:
        """[characters + 1, vocabulary]: how much of `figure`, which opens with a digit, is written
        after each token, given how much was before it."""
        whole = len(figure)
        moves = torch.full((whole + 1, self._size), _BARRED)
        moves[0], moves[whole] = 0, whole
        moves[:, [index for _, index in self._with_digit]] = _BARRED
        for done in range(whole):
            rest = figure[done:]
            for text, index in self._by_initial[rest[0]] if done else self._with_digit:
                if rest.startswith(text):
                    moves[done, index] = done + len(text)
                elif text.startswith(rest) and not _DIGIT.search(text, len(rest)):
                    moves[done, index] = whole
        return moves


class HeldBeam(Beam):
    """Openings before the figure, in it and after it each have a beam of their own, as in grid beam
    search (Hokamp and Liu, 2017), so that those which put it off cannot crowd out the others."""

    def __init__(self, width: int, end: int, moves: Tensor) -> None:
        super().__init__(width, end)
        self._moves, self._whole = moves, len(moves) - 1

    def extend(self, scores: Tensor, is_last: bool) -> None:
        after = self._moves[list(map(self._written, self.live))]
        unfinished = scores.clone()
        unfinished[:, self.end] = -math.inf
        waiting = [
            path
            for bank in (after == 0, (after > 0) & (after < self._whole))
            for path in self._best(unfinished.masked_fill(~bank, -math.inf))[: self.width]
        ]
        finished = self._best(scores.masked_fill(after != self._whole, -math.inf))
        live = self._set_aside(finished, is_last) + waiting
        if len(self.ended) == self.width:  # Or an unlikely figure is put off to the last token.
            least = min(path.log_probability for path in self.ended)
            live = [path for path in live if path.log_probability > least]
        self._go_on(live, is_last)

    def _written(self, path: Path) -> int:
        return reduce(lambda done, token: int(self._moves[done, token]), path.tokens, 0)
