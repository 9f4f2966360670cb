"""The constants that steer `blank` and the ranker, each with where its value came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BlankSettings:
    """The limits and thresholds of `blank`. A value with no stated source was set by hand."""

    decisive_share: float = 0.97
    """If the trees give one option this share of the probability, no neural model is asked."""
    blend_decisive_share: float = 0.9
    """If a blend gives one option this share, no slower model is asked. On `tune`, the formula
    model and the reader changed none of those answers."""
    shortlist: int = 5
    """How many of the trees' options the neural models rescore."""
    min_shortlist_share: float = 0.004
    """An option with a smaller share of the probability is left off the shortlist."""

    formula_beams: int = 5
    """The beam width of the formula model."""
    min_proposal_probability: float = 0.1
    """A proposed formula's value joins the shortlist if it is at least this likely."""
    proposal_smoothing: float = 0.02
    """Added to each option's probability under the formula model, to keep its logarithm finite.
    Beam search drops a formula that is less likely than this, relative to the best."""
    wrong_scale_penalty: float = 0.2
    """In `two-step`, the factor on a formula whose value has another scale than the blank. It
    gained 0.4 points on `tune`, and the same on 520 rows of `stack`."""

    reader_options: int = 3
    """How many options the reader may read for one blank."""
    min_reader_share: float = 0.04
    """The reader does not read an option with a smaller share of the probability."""
    unread_support: float = 0.45
    """Stands in for the reader's probability of an option that was not read, because it could not
    win. It is the mean for such options on `tune`."""

    repeat_penalty: float = 0.2
    """The factor on an answer's confidence once another blank has used the same mention."""
    low_confidence: float = 0.5
    """An answer with less confidence comes with a warning."""
    answers_shown: int = 5
    """How many answers a result has for each blank, counting the best."""


SETTINGS = BlankSettings()
