"""What `generate` knows about an article before it searches for a headline."""

from collections.abc import Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.errors import InputError
from mhnhg.search.requests import Node
from mhnhg.text.excerpts import excerpt
from numhg.headlines.candidates.house_style import cue_for
from numhg.headlines.candidates.length import Length
from numhg.headlines.candidates.names import Names
from numhg.headlines.hypotheses import given_nodes
from numhg.headlines.request import Request
from numhg.headlines.settings import SETTINGS
from numhg.headlines.toolkit import Toolkit
from numhg.headlines.wanted import RequestedNumber
from numhg.options import GenerateOptions
from numhg.ranking.ranker import Option
from numhg.verification.checker import Checker


@dataclass(frozen=True, eq=False)
class Story:
    """An article with its plans, its checker, and what the user asked of its headline."""

    toolkit: Toolkit
    request: Request
    checker: Checker
    names: Names
    plans: Sequence[Option]
    """The figures that the headline could have, the likeliest first."""
    given: Sequence[Node]
    """The hypotheses that came with the article."""
    wanted: RequestedNumber | None
    minor_figure: Derivation | None
    """The derivation of the wanted number, where that number is not the first plan."""

    @classmethod
    def plan(cls, toolkit: Toolkit, request: Request) -> "Story":
        """Rank the article's figures, and refuse a wanted number that the article lacks."""
        checker = Checker(request.article, toolkit.ranker)
        if wanted := RequestedNumber.read(request.number):
            if toolkit.options.numerals == "none":
                raise InputError("a headline with no numerals cannot be built around a number")
            wanted.check(checker)
        given = given_nodes(request.hypotheses, request.text)
        plans = toolkit.planner.plan(request.article, checker.values.listed())
        names = toolkit.house_style.names_in(request.article)
        minor_figure = _minor_figure(wanted, checker, plans) if wanted else None
        return cls(toolkit, request, checker, names, plans, given, wanted, minor_figure)

    @property
    def article(self) -> Article:
        """The parsed article."""
        return self.checker.article

    @property
    def options(self) -> GenerateOptions:
        """The job's options."""
        return self.toolkit.options

    @property
    def length(self) -> Length:
        """The limit on the headline's length."""
        return Length(self.options.max_words, self.options.max_chars)

    def cue(self, figure: str = "") -> str:
        """Return the decoder prefix for a search for `figure`, or for the wanted number."""
        learned = self.toolkit.writer.folder.settings.cues
        is_plain = self.options.style == "sentence"
        return cue_for(learned, is_plain, self.wanted.figure if self.wanted else figure)

    def model_input(self) -> str:
        """Return the prompt with the part of the article that the model is shown.

        Given a whole article, a model writes about its main point and forces any other number
        into that. So for a minor figure, the model is shown only that figure's sentences.
        """
        text, article, writer = self.request.text, self.article, self.toolkit.writer
        if self.minor_figure:
            indices = sorted(set(map(article.sentence_of, self.minor_figure.evidence)))
            lead, *sentences = (article.text[slice(*article.sentences[i])] for i in (0, *indices))
            if 0 not in indices and len(" ".join(sentences).split()) < SETTINGS.min_excerpt_words:
                sentences.append(lead)
            text = " ".join(sentences)
        return writer.prompt.format(article=excerpt(text, writer.tokenizer))


def _minor_figure(
    wanted: RequestedNumber, checker: Checker, plans: Sequence[Option]
) -> Derivation | None:
    """Return the wanted number's derivation, unless it is the first plan's amount and mention."""
    if not (plans and (source := wanted.source(checker))):
        return None
    first = plans[0].derivation
    is_elsewhere = wanted.offset is not None and source.origin != first.origin
    return source if is_elsewhere or source.quantity != first.quantity else None
