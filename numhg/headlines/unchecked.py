"""The methods that print a model's best beam, with no plan, check or repair."""

from collections.abc import Mapping, Sequence

from calc.errors import InputError, ModelError
from mhnhg.folders.folder import ModelFolder, is_t5
from mhnhg.search.requests import Hypothesis, Node, Search
from mhnhg.text.excerpts import excerpt
from mhnhg.text.spelling import title_case, unfold
from numhg.headlines.hypotheses import given_nodes, with_own_hypotheses
from numhg.headlines.request import Request, WrittenHeadline
from numhg.headlines.wanted import RequestedNumber
from numhg.models import Model
from numhg.options import GenerateOptions


def plain(
    options: GenerateOptions, models: Mapping[str, Model], requests: Sequence[Request]
) -> list[WrittenHeadline]:
    """Run any encoder-decoder's own beam search, as a baseline.

    A T5 is prompted as it is in training. Any other model gets the article alone.
    """
    _refuse_numbers("plain", requests)
    model, search = models["headline"], _search_for(options)
    if is_t5(model.folder.base().path):
        beams = model.searcher.search(_prompted(model, requests), search)
    else:
        beams = model.any_searcher.search([r.article.text for r in requests], search)
    return [_written(model.folder, *pair) for pair in zip(requests, beams, strict=True)]


def fusion(
    options: GenerateOptions, models: Mapping[str, Model], requests: Sequence[Request]
) -> list[WrittenHeadline]:
    """Run MH-NHG as in A et al. (2023): one model writes hypotheses, and another fuses them."""
    _refuse_numbers("fusion", requests)
    network, articles = models["mhnhg"], [request.text for request in requests]
    given = [given_nodes(request.hypotheses, request.text) for request in requests]
    nodes = with_own_hypotheses(models["headline"], articles, given, options)
    tokenized = network.fuser.read(_prompted(network, requests))
    fused = network.fuser.fuse(list(zip(tokenized, nodes, strict=True)))
    beams = network.searcher.decode([(memory, [_search_for(options)]) for memory, _ in fused])
    return [
        _written(network.folder, request, its_beams, weighted)
        for request, its_beams, (_, weighted) in zip(requests, beams, fused, strict=True)
    ]


def check_is_joint(folder: ModelFolder) -> None:
    """Refuse a voting model for the fusion method."""
    if folder.votes:
        raise ModelError(
            f"{folder.name} is a voting model, and the fusion method needs "
            "one that was trained with --setting paper"
        )


def _search_for(options: GenerateOptions) -> Search:
    return Search(max(options.beams, options.n), keep=options.n)


def _refuse_numbers(method: str, requests: Sequence[Request]) -> None:
    if any(RequestedNumber.read(request.number) for request in requests):
        raise InputError(f"the {method} method cannot build a headline around a number")


def _prompted(model: Model, requests: Sequence[Request]) -> list[str]:
    return [model.prompt.format(article=excerpt(r.text, model.tokenizer)) for r in requests]


def _written(
    folder: ModelFolder, request: Request, beams: Sequence[Hypothesis], nodes: Sequence[Node] = ()
) -> WrittenHeadline:
    texts = [_as_printed(folder, beam.text, request) for beam in beams]
    headline, *others = dict.fromkeys(texts or [""])
    return WrittenHeadline(
        headline, (), tuple(others), tuple(beams), request.warnings, tuple(nodes)
    )


def _as_printed(folder: ModelFolder, text: str, request: Request) -> str:
    """Put back the accents and the capitals that numhg's training takes out of headlines."""
    if not folder.manifest:
        return text
    text = unfold(text, request.article.text)
    return title_case(text) if folder.settings.title_case else text
