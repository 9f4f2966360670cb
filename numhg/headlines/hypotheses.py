"""The `hypotheses` job, and reading hypotheses that come with a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from calc.errors import InputError, ModelError
from calc.intake import check_articles, take_article
from mhnhg.folders.folder import ModelFolder
from mhnhg.search.requests import MAX_HYPOTHESES, Hypothesis, Node, read_searches
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import article_case, fold, is_title_case
from numhg.model_choice import named, shipped, writes_headlines
from numhg.models import Model, ModelStore, store_of
from numhg.options import GenerateOptions, HypothesisOptions, options_of
from numhg.records.headline_columns import listed_hypotheses


@dataclass(frozen=True)
class ModelHypothesis:
    """A hypothesis, with the model and the search that wrote it."""

    text: str
    search: str
    model: str
    log_probability: float


@dataclass(frozen=True)
class Hypotheses:
    """The hypotheses for one article."""

    hypotheses: tuple[ModelHypothesis, ...]
    warnings: tuple[str, ...]
    earlier: tuple[object, ...] = ()
    """The hypotheses that the row already had, as they were given. None is in `hypotheses` too."""


class HypothesisWriter:
    """Writes unchecked hypotheses for MH-NHG to fuse, with every one of `models`."""

    def __init__(
        self, options: HypothesisOptions | None = None, store: ModelStore | None = None
    ) -> None:
        self.options = options = options_of(HypothesisOptions, options)
        folders = [named(name, "headline") for name in options.models]
        folders = folders or [shipped("headline", options.size)]
        self.folders = {f"headline {index}": folder for index, folder in enumerate(folders, 1)}
        store = store_of(store)
        self._models = [store.model("headline", _writing_headlines(f), options) for f in folders]

    def write(self, article: str) -> Hypotheses:
        """Return every model's hypotheses for one article."""
        return self.write_many([article])[0]

    def write_many(self, articles: Sequence[str]) -> list[Hypotheses]:
        """Return every model's hypotheses for each article."""
        check_articles(articles)
        warnings = [take_article(article)[1] for article in articles]
        by_article: list[list[ModelHypothesis]] = [[] for _ in articles]
        for model in self._models:
            written = hypotheses_of(model, articles, self.options.searches, self.options.seed)
            for so_far, new in zip(by_article, written, strict=True):
                so_far += [
                    ModelHypothesis(h.text, h.search, model.name, h.log_probability) for h in new
                ]
        return list(map(Hypotheses, map(tuple, by_article), warnings))


def added_to(earlier: Any, written: Hypotheses, article: str) -> Hypotheses:
    """Join new hypotheses to a row's `earlier` ones, and leave out those that it already has."""
    known = {(node.text, node.search, node.model) for node in given_nodes(earlier, article)}
    nodes = given_nodes(written.hypotheses, article) if known else []
    repeated = {at for at, n in enumerate(nodes) if (n.text, n.search, n.model) in known}
    new = tuple(h for at, h in enumerate(written.hypotheses) if at not in repeated)
    return replace(written, hypotheses=new, earlier=tuple(listed_hypotheses(earlier)))


def needs_own_hypotheses(given: Sequence[Node]) -> bool:
    """Return whether the model must write hypotheses too.

    Another system's hypotheses are added to the model's own. Any others replace them.
    """
    return all(node.is_from_another_system for node in given)


def with_own_hypotheses(
    model: Model, articles: Sequence[str], given: Sequence[list[Node]], options: GenerateOptions
) -> list[list[Node]]:
    """Return each article's `given` hypotheses, after the model's own where it needs those."""
    lacking = [a for a, nodes in zip(articles, given, strict=True) if needs_own_hypotheses(nodes)]
    written = iter(hypotheses_of(model, lacking, options.searches, options.seed) if lacking else ())
    return [
        [*(Node(h.text, h.search, model=model.name) for h in next(written)), *nodes]
        if needs_own_hypotheses(nodes)
        else nodes
        for nodes in given
    ]


def hypotheses_of(
    model: Model, articles: Sequence[str], searches: str, seed: int
) -> list[list[Hypothesis]]:
    """Run the named searches on each article."""
    sources = [model.prompt.format(article=excerpt(a, model.tokenizer)) for a in articles]
    return model.searcher.search(sources, *read_searches(searches, seed))


def _writing_headlines(folder: ModelFolder) -> ModelFolder:
    if not writes_headlines(folder):
        raise ModelError(f"{folder.name} is a {folder.task} model, and a headline one is needed")
    return folder


def given_nodes(value: Any, article: str) -> list[Node]:
    """Read a row's `hypotheses`, which are texts, or objects with a `text`."""
    if len(items := listed_hypotheses(value)) > (most := 4 * MAX_HYPOTHESES):
        raise InputError(f"there are {len(items)} hypotheses; the limit is {most}")
    nodes = []
    for item in items:
        fields = item if isinstance(item, dict) else getattr(item, "__dict__", {"text": item})
        if not isinstance(text := fields.get("text"), str):
            raise InputError(f"a hypothesis must be text, or an object with a 'text', not {item!r}")
        text = article_case(fold(text), fold(article)) if is_title_case(text) else fold(text)
        search, model = (str(fields.get(name) or "") or None for name in ("search", "model"))
        nodes.append(Node(text, search, model=model))
    return nodes
