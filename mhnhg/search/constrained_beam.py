"""Constrained beam search: every hypothesis has one given figure, and no other digit."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce

from mhnhg.runtime.top_k import TokenScores, TopKRequest
from mhnhg.search.frontiers import Beam, Prefix, likeliest_children

_DIGIT = re.compile(r"\d")
Transitions = Sequence[Mapping[int, int]]
"""For each number of the figure's characters written so far, the tokens that write more of it, each
with the new number."""


class TokenIndex:
    """A vocabulary indexed by characters, to find every way to tokenize a figure."""

    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        self._by_initial: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self._with_digit: list[tuple[str, int]] = []
        for token, index in sorted(vocabulary.items()):
            text = token.replace("▁", " ")
            self._by_initial[text[0]].append((text, index))
            if digit := _DIGIT.search(text):
                self._with_digit.append((text[digit.start() :], index))

    def transitions(self, figure: str) -> Transitions:
        """Return the transitions that spell `figure`, which must start with a digit."""
        transitions: list[dict[int, int]] = [{} for _ in range(len(figure) + 1)]
        for done in range(len(figure)):
            rest = figure[done:]
            for text, index in self._by_initial[rest[0]] if done else self._with_digit:
                if rest.startswith(text):
                    transitions[done][index] = done + len(text)
                elif text.startswith(rest) and not _DIGIT.search(text, len(rest)):
                    transitions[done][index] = len(figure)
        return transitions


class ConstrainedBeam(Beam):
    """Grid beam search (Hokamp and Liu, 2017) for one figure.

    Prefixes before the figure, inside it and after it have separate beams, so that those which
    postpone the figure cannot crowd out the others.
    """

    def __init__(
        self, width: int, end: int, transitions: Transitions, margin: float = math.inf
    ) -> None:
        super().__init__(width, end, margin=margin)
        self._transitions, self._length = transitions, len(transitions) - 1

    def request(self, prefix: Prefix) -> TopKRequest:
        """Ask for the tokens that continue the figure and, outside it, the likeliest words."""
        done = self._written(prefix)
        free = self.width + 1 if done in (0, self._length) else 0
        return TopKRequest(free, digits=False, named=list(self._transitions[done]))

    def extend(self, results: Sequence[TokenScores], is_last: bool) -> None:
        """Advance the three beams."""
        before: list[tuple[Prefix, TokenScores]] = []
        within: list[tuple[Prefix, TokenScores]] = []
        after: list[tuple[Prefix, TokenScores]] = []
        for prefix, scores in zip(self.live, results, strict=True):
            done = self._written(prefix)
            (after if done else before).append((prefix, scores))
            transitions = list(zip(scores.named, self._transitions[done].items(), strict=True))
            for bank, ends in ((within, False), (after, True)):
                choices = [
                    (s, token) for s, (token, to) in transitions if (to == self._length) == ends
                ]
                best = heapq.nlargest(self.width, choices)
                bank.append(
                    (prefix, TokenScores([t for _, t in best], [s for s, _ in best], [], []))
                )
        # Prune a prefix only against those that have written at least as much of the figure.
        live = self._within_margin(self._keep_finished(likeliest_children(after), is_last))
        begun = self._within_margin(self._unfinished(likeliest_children(within)), live)
        live += (
            self._within_margin(self._unfinished(likeliest_children(before)), live + begun) + begun
        )
        if len(self.finished) == self.width:  # Otherwise a beam may postpone the figure to the end.
            least = min(prefix.log_probability for prefix in self.finished)
            live = [prefix for prefix in live if prefix.log_probability > least]
        self._continue_with(live, is_last)

    def _written(self, prefix: Prefix) -> int:
        return reduce(
            lambda done, token: self._transitions[done].get(token, done), prefix.tokens, 0
        )
