"""A beam search that is held to one figure: it writes that once, and no other digit."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce

from mhnhg.search.frontiers import Beam, Path, likeliest_children
from mhnhg.search.offers import Offer, Wish

_DIGIT = re.compile(r"\d")
Moves = Sequence[Mapping[int, int]]
"""For each count of a figure's characters that are written, from none to all: the tokens that
write more of it, and the count after each."""


class Spellings:
    """A vocabulary by its characters, so that a figure may be cut into tokens in any way."""

    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        self._by_initial: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self._with_digit: list[tuple[str, int]] = []
        for token, index in sorted(vocabulary.items()):
            text = token.replace("▁", " ")
            self._by_initial[text[0]].append((text, index))
            if digit := _DIGIT.search(text):
                self._with_digit.append((text[digit.start() :], index))

    def moves(self, figure: str) -> Moves:
        """`figure` opens with a digit."""
        moves: list[dict[int, int]] = [{} for _ in range(len(figure) + 1)]
        for done in range(len(figure)):
            rest = figure[done:]
            for text, index in self._by_initial[rest[0]] if done else self._with_digit:
                if rest.startswith(text):
                    moves[done][index] = done + len(text)
                elif text.startswith(rest) and not _DIGIT.search(text, len(rest)):
                    moves[done][index] = len(figure)
        return moves


class HeldBeam(Beam):
    """Openings before the figure, in it and after it each have a beam of their own, as in grid beam
    search (Hokamp and Liu, 2017), so that those which put it off cannot crowd out the others."""

    def __init__(self, width: int, end: int, moves: Moves, margin: float = math.inf) -> None:
        super().__init__(width, end, margin=margin)
        self._moves, self._whole = moves, len(moves) - 1

    def wish(self, path: Path) -> Wish:
        done = self._written(path)
        free = self.width + 1 if done in (0, self._whole) else 0
        return Wish(free, digits=False, named=list(self._moves[done]))

    def extend(self, offers: Sequence[Offer], is_last: bool) -> None:
        before: list[tuple[Path, Offer]] = []
        within: list[tuple[Path, Offer]] = []
        after: list[tuple[Path, Offer]] = []
        for path, offer in zip(self.live, offers, strict=True):
            done = self._written(path)
            (after if done else before).append((path, offer))
            moves = list(zip(offer.named, self._moves[done].items(), strict=True))
            for bank, ends in ((within, False), (after, True)):
                choices = [(s, token) for s, (token, to) in moves if (to == self._whole) == ends]
                best = heapq.nlargest(self.width, choices)
                bank.append((path, Offer([t for _, t in best], [s for s, _ in best], [], [])))
        # Only an opening that has written as much of the figure is a fair rival.
        live = self._near(self._set_aside(likeliest_children(after), is_last))
        begun = self._near(self._unended(likeliest_children(within)), live)
        live += self._near(self._unended(likeliest_children(before)), live + begun) + begun
        if len(self.ended) == self.width:  # Or an unlikely figure is put off to the last token.
            least = min(path.log_probability for path in self.ended)
            live = [path for path in live if path.log_probability > least]
        self._go_on(live, is_last)

    def _written(self, path: Path) -> int:
        return reduce(lambda done, token: self._moves[done].get(token, done), path.tokens, 0)
