"""Running any mix of searches over one encoding of each article."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from mhnhg.devices import BatchSize
from mhnhg.runtime.decoder import CacheMemory, Tokens
from mhnhg.runtime.steps import Encoding, Guide, Stepper
from mhnhg.runtime.t5 import Runtime
from mhnhg.runtime.top_k import TopK
from mhnhg.search.constrained_beam import ConstrainedBeam, TokenIndex
from mhnhg.search.frontiers import (
    Beam,
    Frontier,
    Greedy,
    GuardedBeam,
    Prefix,
    StochasticBeam,
    TemperatureSampler,
)
from mhnhg.search.requests import Hypothesis, Search
from mhnhg.search.scoring import Trace
from mhnhg.text.tokenizer import Tokenizer, cue_ids, forbidden_tokens

_CPU_BATCH = 8  # More are no faster on a CPU, and each takes up to 100 MB.
# An article's text, which seeds its sampling, and its encoding.
Encoded = tuple[str, Encoding]
SearchJob = tuple[Encoded, Sequence[Search]]
Running = list[tuple[Search, Frontier]]
Finished = list[tuple[Search, list[Prefix]]]
Traced = list[list[Trace]]


class _Job(NamedTuple):
    """An article that has searches to run."""

    source: str
    encoding: Encoding
    searches: Sequence[Search]
    guide: Guide | None


class Searcher:
    """Runs searches with one T5."""

    def __init__(self, t5: Runtime, tokenizer: Tokenizer) -> None:
        self.t5, self.tokenizer = t5, tokenizer
        is_on_cpu = t5.device.type == "cpu"
        self._batches = BatchSize(_CPU_BATCH if is_on_cpu else t5.attention_batch.size)
        # The output layer is wider than the tokenizer.
        unused = [tokenizer.pad_token_id, *range(len(tokenizer), t5.vocabulary)]
        forbidden = [*forbidden_tokens(tokenizer).values(), *unused]
        digits = [at for token, at in tokenizer.get_vocab().items() if any(map(str.isdigit, token))]
        self.top_k = TopK(forbidden, digits, t5.vocabulary, t5.device)

    def search(self, sources: Sequence[str], *searches: Search) -> list[list[Hypothesis]]:
        """Return each source's hypotheses, search by search, with each search's best first."""
        return self.decode([(article, searches) for article in self.encode(sources)])

    def encode(self, sources: Sequence[str]) -> list[Encoded]:
        """Run the encoder on each source."""
        ids = self.tokenizer(list(sources), verbose=False)["input_ids"] if sources else []
        return list(zip(sources, self.t5.encode(ids), strict=True))

    def decode(self, asked: Sequence[SearchJob]) -> list[list[Hypothesis]]:
        """Do what `search` does, for encoded articles that each have their own searches."""
        return [
            [t.hypothesis for traces in by_search for t in traces]
            for by_search in self.trace(asked)
        ]

    def trace(
        self, asked: Sequence[SearchJob], guides: Sequence[Guide | None] = ()
    ) -> list[Traced]:
        """Do what `decode` does, but keep each search's results apart, with their states.

        An article's guide, if it has one, adds to its scores.
        """
        jobs = [
            _Job(source, encoding, searches, guides[at] if guides else None)
            for at, ((source, encoding), searches) in enumerate(asked)
            if searches
        ]
        run = partial(self._run, CacheMemory())
        traced = iter(self._batches.map(run, jobs, lambda job: len(job.encoding)))
        return [next(traced) if searches else [] for _, searches in asked]

    def _run(self, memory: CacheMemory, jobs: Sequence[_Job]) -> list[Traced]:
        """Advance all the searches of a batch together. An article's searches share a KV cache."""
        stepper = Stepper(self.t5, self.top_k, [job.encoding for job in jobs], memory)
        running = [
            [(search, f) for search in job.searches for f in self.frontiers(search, job.source)]
            for job in jobs
        ]
        cues = {s.cue: cue_ids(self.tokenizer, s.cue) for job in jobs for s in job.searches}
        stepper.prefill([[cues[search.cue] for search in job.searches] for job in jobs])
        depth, guides = 0, [job.guide for job in jobs]
        while live := [(search, frontier) for search, frontier in chain(*running) if frontier.live]:
            prefixes = [[cues[s.cue] + p.tokens for s, f in its for p in f.live] for its in running]
            requests = [
                frontier.request(prefix) for _, frontier in live for prefix in frontier.live
            ]
            banned = None if depth else self.tokenizer.eos_token_id  # No hypothesis may be empty.
            results = iter(stepper.step(prefixes, requests, guides, banned))
            depth += 1
            for search, frontier in live:
                is_last = depth == search.max_tokens
                frontier.extend(list(islice(results, len(frontier.live))), is_last)
        best = [
            [(search, _best(search, its_running)) for search in job.searches]
            for job, its_running in zip(jobs, running, strict=True)
        ]
        return self._traces(stepper, best, cues)

    def _traces(
        self, stepper: Stepper, best: Sequence[Finished], cues: Mapping[str, Tokens]
    ) -> list[Traced]:
        """Return each article's finished prefixes as hypotheses, with the decoder's states."""
        texts = [
            [cues[s.cue] + p.tokens for s, prefixes in ranked for p in prefixes] for ranked in best
        ]
        states = iter(stepper.states(texts))

        def trace(search: Search, prefix: Prefix) -> Trace:
            text, ids = self.text(prefix.tokens), prefix.tokens
            hypothesis = Hypothesis(text, prefix.log_probability, len(ids), search.kind)
            return Trace(hypothesis, ids, next(states)[-len(ids) :])

        return [
            [[trace(s, prefix) for prefix in prefixes] for s, prefixes in ranked] for ranked in best
        ]

    def frontiers(self, search: Search, source: str) -> list[Frontier]:
        """Return the initial state of a search. Each sample gets a frontier of its own."""
        end, digits = self.tokenizer.eos_token_id, search.digits

        def sampler(width: int, index: int) -> Frontier:
            """Seed a sampler from the article, so that its result does not depend on the batch."""
            key = f"{search.seed} {search.kind} {index} {source}".encode(errors="replace")
            kind = TemperatureSampler if search.kind == "cool-sampling" else StochasticBeam
            return kind(width, end, digits, Random(key))

        if search.kind in ("sampling", "cool-sampling"):
            return [sampler(1, index) for index in range(search.width)]
        if search.kind == "stochastic-beam":
            return [sampler(search.width, 0)]
        if search.kind == "greedy":
            return [Greedy(search.width, end, digits)]
        if search.figure:
            return [
                ConstrainedBeam(
                    search.width, end, self._token_index.transitions(search.figure), search.margin
                )
            ]
        if allows := search.allows:
            return [
                GuardedBeam(search.width, end, lambda ids: allows(self.text(ids)), search.margin)
            ]
        return [Beam(search.width, end, digits, search.margin)]

    def text(self, tokens: Tokens) -> str:
        """Decode tokens to text."""
        return self.tokenizer.decode(list(tokens), skip_special_tokens=True).strip()

    @cached_property
    def _token_index(self) -> TokenIndex:
        forbidden, vocabulary = forbidden_tokens(self.tokenizer), self.tokenizer.get_vocab()
        return TokenIndex({token: at for token, at in vocabulary.items() if token not in forbidden})


def _best(search: Search, running: Running) -> list[Prefix]:
    frontiers = [frontier for its_search, frontier in running if its_search is search]
    finished = chain(*(frontier.finished for frontier in frontiers))
    return sorted(finished, key=frontiers[0].score, reverse=True)[: search.keep]
