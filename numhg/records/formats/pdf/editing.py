"""Correcting liteparse's words by what is known of their characters."""

import re
from collections.abc import Sequence
from html import escape

import numpy as np

from numhg.records.formats.pdf.characters import Characters, Mask
from numhg.records.formats.pdf.layout import Word

_BLACK_BOX = "█"
_SMALLER, _RAISED, _WELL_RAISED, _TOO_HIGH = 0.92, 0.15, 0.28, 0.75  # In font sizes.
_NEAR = 0.6  # The widest gap between a mark and its word, in font sizes.
_MARK = re.compile(r"[\d*†‡§]|(?<=[\d%])[a-z]|(?<=10)[-−–]|(?<=[\d.,%])[(\[]")


def superscripts(characters: Characters) -> Mask:
    """Flag the characters that are raised beside a word, as footnote marks and powers are."""
    raised = np.zeros_like(characters.inked)
    inked = np.flatnonzero(characters.inked)
    left, top, right, bottom = characters.boxes[inked].T
    # Boxes are cheap and rough, so they only choose the pairs whose baselines are compared.
    height = np.maximum(bottom - top, np.roll(bottom - top, -1))[:-1]
    gap, rise = left[1:] - right[:-1], bottom[:-1] - bottom[1:]
    is_a_step = (np.abs(rise) > 0.1 * height) & (gap > -0.3 * height) & (gap < _NEAR * height)
    for pair in np.flatnonzero(is_a_step).tolist():
        step = 1 if rise[pair] > 0 else -1  # A mark follows its word, or opens its footnote.
        base, at = (pair, pair + 1) if step == 1 else (pair + 1, pair)
        if not _MARK.match(characters.text, inked[at]):
            continue
        while 0 <= at < len(inked) and _is_raised(characters, int(inked[at]), int(inked[base])):
            raised[inked[at]] = True
            if 0 <= (between := min(at, at + step)) < len(gap) and gap[between] > height[pair]:
                break
            at += step
    return raised


def _is_raised(characters: Characters, at: int, base: int) -> bool:
    size = characters.size(base)
    rise = characters.baseline(base) - characters.baseline(at)
    ratio = characters.size(at) / size if size else 0
    if not 0.4 < ratio <= 1 or (ratio > _SMALLER and at < base):  # Such as beside a drop capital.
        return False
    return (_RAISED if ratio < _SMALLER else _WELL_RAISED) * size < rise < _TOO_HIGH * size


def edit_words(
    words: Sequence[Word], characters: Characters, removed: Mask, blacked: Mask, raised: Mask
) -> None:
    """Rewrite each word that has a removed or a raised character."""
    changed = characters.centres[removed | raised]
    if not (len(changed) and words):
        return
    boxes = np.array([word.box for word in words])
    is_changed = np.zeros(len(words), dtype=bool)
    for centre in changed:
        is_changed |= ((boxes[:, :2] <= centre) & (centre <= boxes[:, 2:])).all(axis=1)
    for word in (words[at] for at in np.flatnonzero(is_changed).tolist()):
        own = _without_overprinting(characters, characters.inside(word.box), removed)
        html = "".join(
            _BLACK_BOX
            if blacked[at]
            else f"<sup>{escape(characters.text[at])}</sup>"
            if raised[at]
            else escape(characters.text[at]) + _space_after(characters, at, own)
            for at in own
            if blacked[at] or not removed[at]
        )
        word.edited = re.sub(f"{_BLACK_BOX}+", _BLACK_BOX, html.replace("</sup><sup>", ""))


def _space_after(characters: Characters, at: int, own: list[int]) -> str:
    return " " if at != own[-1] and characters.text[at + 1 : at + 2] == " " else ""


def _without_overprinting(characters: Characters, mask: Mask, removed: Mask) -> list[int]:
    """List a word's characters, without those that are drawn again to look bold."""
    kept: list[int] = []
    for at in np.flatnonzero(mask).tolist():
        left, _, right, _ = characters.boxes[at]
        is_repeated = any(
            characters.text[other] == characters.text[at]
            and removed[other] == removed[at]
            # The two letters of the ligature "ff" share one box exactly.
            and (other != at - 1 or characters.boxes[other, 0] != left)
            and abs(characters.boxes[other, 0] - left) < 0.3 * (right - left)
            for other in kept
        )
        kept += [] if is_repeated else [at]
    return kept
