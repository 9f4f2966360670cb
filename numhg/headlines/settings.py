"""The constants that steer `generate`, each with where its value came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GenerateSettings:
    """The limits and thresholds of `generate`. A value with no stated source was set by hand."""

    constrained_beams: int = 4
    """The width of a constrained beam search, and of the search that a draft guides."""
    plans_searched: int = 2
    """How many of the likeliest plans get a constrained search if no beam has their figure."""
    min_plan_ratio: float = 0.3
    """Such a plan also needs this share of the probability of the best plan that a beam has."""
    min_alternative_plan: float = 0.01
    """The probability at which a plan gets a search for an alternative headline."""
    fallback_plans: int = 4
    """How many plans `--numerals one` tries when no candidate can be printed."""
    plans_shown: int = 5
    """How many plans a result lists."""
    min_excerpt_words: int = 12
    """A minor figure's sentence is shown with the lead if it is shorter, since it then seldom
    names its subject."""

    candidates_per_figure: int = 3
    """How many of MH-NHG's hypotheses become candidates for each figure. Checking a hypothesis
    takes time, and one with a lower wording score is seldom printed."""
    min_token_log_probability: float = -2.5
    """A hypothesis with a lower mean is too unlikely to become a candidate."""
    min_draft_token_log_probability: float = -3.5
    """The same for a person's draft, whose wording is less likely than a model's and no worse."""
    draft_trust: float = 3.0
    """A plausible draft's weight is multiplied by this."""
    draft_nats: float = 20.0
    """What a candidate's log probability gains for having the words of a draft of weight 1."""

    reads_per_round: int = 4
    """How many candidates the reader reads for each headline, before and after the last search."""
    support_weight: float = 0.3
    """The weight of a doubted candidate's log support in its figure's score. A conditional logit
    gave this value, on the 343 rows of `tune` and `stack` where two figures were close."""
    tries_per_figure: int = 2
    """Among enough rewordings of a false claim, one gets past the reader. So a figure that the
    headline can do without is given up after this many doubted candidates."""
    strict_support: float = 0.97
    """The support needed by a second try at a doubted figure, and by an alternative headline.
    It was raised from 0.85 after a look at the errors on `news/modern-dev.jsonl`."""


SETTINGS = GenerateSettings()
