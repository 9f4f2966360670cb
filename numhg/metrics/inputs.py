"""Everything that `score` and `audit` read: the gold, the articles and each system's rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from calc.errors import InputError
from numhg.metrics.gold import Gold, check_count, read_articles, read_gold, with_official_numerals
from numhg.metrics.predictions import Predictions, read_systems
from numhg.metrics.systems import Systems, options_for_gold, system_of, systems_of
from numhg.options import ScoredTask
from numhg.records.fields import ReadOptions
from numhg.records.python_lists import Rows


@dataclass(frozen=True)
class Inputs:
    """At least one of `gold` and `articles` is present, and all have the same rows."""

    gold: Gold | None
    articles: Gold | None
    systems: list[Predictions]


def read_inputs(
    predictions: Systems,
    gold: Rows | None,
    articles: Rows | None,
    *,
    task: ScoredTask | None,
    operations: Rows | None,
    read: ReadOptions | None,
    names: Sequence[str],
    official_numerals: tuple[Rows, Rows] | None = None,
    formulas: Sequence[Rows] = (),
) -> Inputs:
    """Read the arguments of `score` or `audit`, and check that their rows line up."""
    given, truth, stories = systems_of(predictions), None, None
    if articles is not None:
        if task == "blank":
            raise InputError("--articles checks headlines, and not the answers to blanks")
        task, stories = "generate", read_articles(system_of(articles, "the articles").rows, read)
    if gold is not None:
        answers = system_of(gold, "the gold")
        truth = read_gold(answers.rows, task, operations, options_for_gold(answers, given, read))
        if official_numerals:
            truth = with_official_numerals(truth, *official_numerals, read)
        if stories:
            _check_same_rows(stories, truth)
    elif operations is not None or official_numerals:
        raise InputError("gold numerals and operations go with --gold")
    if (reference := stories or truth) is None:
        raise InputError("name the gold file with --gold, or the articles with --articles")
    return Inputs(truth, stories, read_systems(given, reference, read, names, formulas))


def _check_same_rows(articles: Gold, gold: Gold) -> None:
    check_count(articles.name, len(articles.rows), gold)
    for number, (ours, theirs) in enumerate(zip(articles.rows, gold.rows, strict=True), 1):
        if theirs.article and ours.article.split() != theirs.article.split():
            raise InputError(
                f"row {number} of {articles.name} has another article than that row of {gold.name}"
            )
