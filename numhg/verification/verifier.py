"""The verify job."""

from collections.abc import Container, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import pairwise

from calc.arguments import expect
from calc.article import Article
from calc.intake import Day, check_articles, one_each, take_document
from calc.retrieval import Index
from calc.rewriting import Span
from calc.text.normalizing import normalize
from numhg.model_choice import verify_models
from numhg.models import ModelStore, store_of
from numhg.options import VerifyOptions, options_of
from numhg.ranking.ranker import Ranker
from numhg.reader.reader import Reader
from numhg.verification.checker import Checker
from numhg.verification.drafts.sentences import SentenceVerification, verify_sentences
from numhg.verification.drafts.sources import Sources, SourceSet, indexed
from numhg.verification.drafts.splitting import sentence_spans_of
from numhg.verification.judge import Judge, read_ahead
from numhg.verification.overlap import draft_context
from numhg.verification.verdicts import Verification

_AT_ONCE = 32  # Articles whose derivations are held in memory.


class Verifier:
    """Checks headlines against their articles. Make one and keep it: it holds the models."""

    def __init__(
        self, options: VerifyOptions | None = None, store: ModelStore | None = None
    ) -> None:
        self.options = options = options_of(VerifyOptions, options)
        self.folders, store = verify_models(options), store_of(store)
        models = store.networks(self.folders, options)
        self._ranker = Ranker.load(self.folders["ranker"], models.get("headline"), store=store)
        self._reader = Reader(models["reader"]) if "reader" in models else None

    def verify(self, article: str, headline: str, date: Day = None) -> Verification:
        """Check one headline. `date` is the day of publication, for an article with no dateline."""
        return self.verify_many([article], [headline], [date])[0]

    def verify_many(
        self, articles: Sequence[str], headlines: Sequence[str], dates: Sequence[Day] | None = None
    ) -> list[Verification]:
        """Check many headlines in batches, which is faster than calling `verify` in a loop."""
        check_articles(articles)
        headlines = one_each(headlines, "headlines", articles)
        rows = list(zip(articles, headlines, one_each(dates, "dates", articles), strict=True))
        batches = (rows[at : at + _AT_ONCE] for at in range(0, len(rows), _AT_ONCE))
        return [result for batch in batches for result in self._verify(batch)]

    def _verify(self, rows: Sequence[tuple[str, str, Day]]) -> list[Verification]:
        cases = []
        for article, headline, date in rows:
            expect("the headline", headline, str)
            document, warnings = take_document(article, date, self.options.date, title=headline)
            read = Index(document).article_about(headline)
            cases.append((self._judge(read, self._ranker), headline, warnings))
        read_ahead(self._reader, ((judge, headline) for judge, headline, _ in cases))
        return [
            replace(judge.verify(headline), warnings=warnings)
            for judge, headline, warnings in cases
        ]

    def _judge(
        self,
        article: Article,
        ranker: Ranker,
        preceding: Mapping[str, str] | None = None,
        context: Set[str] = frozenset(),
    ) -> Judge:
        """Return an article's judge. With no reader, the threshold applies to each numeral."""
        threshold = self.options.threshold
        if self._reader:
            checker = Checker(article, ranker, preceding=preceding)
            return Judge(checker, self._reader, threshold, context)
        return Judge(Checker(article, ranker, threshold, preceding), None)

    def verify_draft(self, sources: Sources, draft: str) -> list[SentenceVerification]:
        """Check each sentence of `draft` that has a numeral. Any of the sources may support it.

        `sources` is a list, or a dictionary by name. Each is a text, the `Path` of a file, or a
        dictionary that has `news`, and may have `name` and `date`.
        """
        return list(self.iter_draft(sources, draft))

    def iter_draft(
        self, sources: Sources, draft: str, skipped: Container[Span] = ()
    ) -> Iterator[SentenceVerification]:
        """Yield the results of `verify_draft` one by one, as they are ready.

        A sentence whose start and end are in `skipped` is left out.
        """
        expect("the draft", draft, str)
        # The headline model is left out, because it cannot score running prose.
        trees = replace(self._ranker, neural_scorers={})
        spans = sentence_spans_of(draft)
        texts = [normalize(draft[start:end]).text for start, end in spans]
        preceding = {later: earlier for earlier, later in pairwise(texts)}
        indexes, warnings = indexed(sources, self.options.date)
        context = draft_context(texts, indexes.values())
        judge_of = partial(self._judge, ranker=trees, preceding=preceding, context=context)
        source_set = SourceSet(indexes, warnings, judge_of)
        return verify_sentences(draft, spans, skipped, source_set, self._reader)
