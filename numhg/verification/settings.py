"""The constants that steer `verify`, each with where its value came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class VerifySettings:
    """The limits and thresholds of `verify`. A value with no stated source was set by hand.

    The threshold for a verdict is an option, and is in `VerifyOptions`.
    """

    # Support.
    support_to_publish: float = 0.85
    """The support needed by text that numhg writes itself: a generated headline, or a correction.
    At this value 79% of editors' own headlines pass, against 93% at the default threshold."""
    min_ranker_probability: float = 0.001
    """The floor on a numeral's probability, where the calibration takes its logarithm."""
    min_word_overlap: float = 0.5
    """A sentence loses support if the article has clearly under this share of its words."""
    unrelated_penalty: float = 3.0
    """In log odds, what it loses if the article has none of them. Both values were chosen on
    `stack` and `tune` headlines, each against its own article and against another."""

    # A figure against its rivals, by the ranker.
    undecided: tuple[float, float] = (0.004, 0.6)
    """A headline model, if one is named, is asked only about a probability in this range."""
    rivals: int = 8
    """How many of the ranker's options can be rivals."""
    min_rival_ratio: float = 0.0005
    """A rival needs this share of the best option's probability."""
    typical_figures: int = 7
    """A stated figure's probability is scaled up in an article with more figures than this."""
    near_misses: int = 8
    """How many near misses are checked for a contradiction."""
    closeness_margin: float = 0.5
    """By how much a contradicting figure must fit the headline's words better than its rival."""
    guess_probability: float = 0.3
    """At this probability, a rival figure is named in the reason."""
    correction_probability: float = 0.6
    """At this probability it is offered as a correction, if no figure is as near the words."""
    decisive_probability: float = 0.8
    """At this probability it is offered whatever other figures are near."""

    # Calculations and tables.
    operands: int = 28
    """How many of the most relevant figures are combined, so time does not grow with length."""
    chosen_parts: int = 9
    """Any two or three of this many figures may be added."""
    consecutive_parts: int = 5
    """The most figures that are added when they follow one another."""
    max_part_ratio: float = 200
    """Figures are not added if one is this many times another."""
    max_rounding_of_a_total: float = 0.06
    """How far a total with no hedge may be rounded, as a share of itself."""
    likely_calculation: float = 0.5
    """A calculation with this probability supports a claim by its operands' words alone."""
    min_calculation_probability: float = 0.01
    """The floor on a calculation's probability, which lets the reader overrule it."""
    wrong_cell_probability: float = 0.001
    """A claim's probability when another cell has all of its cell's matching words, and more."""
    doubtful_cell_probability: float = 0.01
    """A claim's probability when it names no time, but takes an earlier period's cell."""
    rows_ranked: int = 8
    """For how many of the rows that a claim names the rank is worked out."""
    alternatives_read: int = 3
    """How many calculations, or cells, the reader reads for one numeral."""

    # The right value, and the words in doubt.
    numerals_corrected: int = 3
    """For how many of a sentence's numerals the right value is looked for."""
    max_support_to_correct: float = 0.05
    """Above this support, a figure that the article can give is not corrected."""
    correction_margin: float = 1.5
    """In log odds, how much better than any other value the right one must read."""
    max_correction_ratio: float = 1000
    """A value is not offered for a figure that is this many times larger or smaller."""
    spans_omitted: int = 8
    """How many spans of words are left out in turn. Each costs one pass of the reader."""
    min_omission_gain: float = 1.0
    """In log odds, how much leaving a span out must help for it to be in doubt."""
    omission_margin: float = 1.0
    """In log odds, how close that span must come to the one whose omission helps most."""

    # Drafts with several sources.
    sources_consulted: int = 5
    """How many of the most relevant sources each sentence is checked against."""
    source_choices_read: int = 3
    """How many choices of sources are read. Among enough, one would pass a false sentence."""
    min_shared_terms: int = 2
    """A source can disagree only if it has this many of the sentence's terms."""
    disagreeing_sources: int = 2
    """How many other sources are read for a disagreement about one numeral."""
    disagreeing_figures: int = 2
    """How many of each such source's figures are read."""
    min_overlap_ratio: float = 0.6
    """Without the reader, another figure disagrees at this share of the first's word overlap."""


SETTINGS = VerifySettings()
