"""The hypotheses job, and reading its results back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calc.errors import InputError, ModelError
from calc.intake import check_articles, take_article
from mhnhg.folders.folder import ModelFolder
from mhnhg.search.requests import MAX_HYPOTHESES, Hypothesis, Node, read_searches
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import article_case, fold, is_title_case
from numhg.models import Model, named, shipped, writes_headlines
from numhg.options import HypothesisOptions, options_of


@dataclass(frozen=True)
class ModelHypothesis:
    text: str
    search: str
    model: str
    log_probability: float


@dataclass(frozen=True)
class Hypotheses:
    hypotheses: tuple[ModelHypothesis, ...]
    warnings: tuple[str, ...]


class HypothesisWriter:
    """Writes draft headlines, unchecked, for MH-NHG to fuse. Every one of `models` takes part."""

    def __init__(self, options: HypothesisOptions | None = None) -> None:
        self.options = options = options_of(HypothesisOptions, options)
        folders = [named(name, "headline") for name in options.models]
        folders = folders or [shipped("headline", options.size)]
        self.folders = {f"headline {index}": folder for index, folder in enumerate(folders, 1)}
        self._models = [
            Model("headline", _writing_headlines(folder), options.device, options.int8)
            for folder in folders
        ]

    def write(self, article: str) -> Hypotheses:
        return self.write_many([article])[0]

    def write_many(self, articles: Sequence[str]) -> list[Hypotheses]:
        check_articles(articles)
        warnings = [take_article(article)[1] for article in articles]
        by_article: list[list[ModelHypothesis]] = [[] for _ in articles]
        for model in self._models:
            name = Path(model.folder.name).name
            written = hypotheses_of(model, articles, self.options.searches, self.options.seed)
            for so_far, new in zip(by_article, written, strict=True):
                so_far += [ModelHypothesis(h.text, h.search, name, h.log_probability) for h in new]
        return list(map(Hypotheses, map(tuple, by_article), warnings))


def hypotheses_of(
    model: Model, articles: Sequence[str], searches: str, seed: int
) -> list[list[Hypothesis]]:
    sources = [model.prompt.format(article=excerpt(a, model.tokenizer)) for a in articles]
    return model.searcher.search(sources, *read_searches(searches, seed))


def _writing_headlines(folder: ModelFolder) -> ModelFolder:
    if not writes_headlines(folder):
        raise ModelError(f"{folder.name} is a {folder.task} model, and a headline one is needed")
    return folder


def given_nodes(value: Any, article: str) -> list[Node]:
    """A row's `hypotheses`: texts, or objects with a `text`. In a table, the list is JSON."""
    if isinstance(value, str) and value.strip():
        try:
            value = json.loads(value)
        except ValueError:
            raise InputError('\'hypotheses\' must be a JSON list, such as ["one", "two"]') from None
    elif value is None or isinstance(value, str):
        return []
    if not isinstance(value, list | tuple):
        raise InputError(f"'hypotheses' must be a list, not {type(value).__name__}")
    if len(value) > (most := 4 * MAX_HYPOTHESES):
        raise InputError(f"there are {len(value)} hypotheses; the limit is {most}")
    nodes = []
    for item in value:
        fields = item if isinstance(item, dict) else getattr(item, "__dict__", {"text": item})
        if not isinstance(text := fields.get("text"), str):
            raise InputError(f"a hypothesis must be text, or an object with a 'text', not {item!r}")
        text = article_case(fold(text), fold(article)) if is_title_case(text) else fold(text)
        nodes.append(Node(text, fields.get("search")))
    return nodes
