"""A Ray worker. Ray repeats a lost worker's task for ever, so the attempts are counted here."""

import pickle
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import ray

from calc.errors import ModelError, NumhgError
from numhg.records.fields import Record
from numhg.running.chunks import RowResult, chunks_of, failed, run_chunk
from numhg.running.jobs import JobSpec, Tool, fingerprints, job_of

_ATTEMPTS = 2  # The first loss may be the machine's fault.
_MAX_FATAL_ROWS = 3


class AttemptCounter:
    """Counts the attempts at each piece of work. It is a Ray actor, and outlives the workers."""

    def __init__(self) -> None:
        self._begun: Counter[str] = Counter()

    def begin(self, work: str) -> int:
        """Record an attempt, and return how many earlier attempts never ended."""
        self._begun[work] += 1
        return self._begun[work] - 1

    def end(self, work: str) -> None:
        """Record that the work is done."""
        del self._begun[work]


@dataclass
class Worker:
    """Runs chunks with its own job object, since each machine loads its own copy of a model."""

    kind: Any
    options: Any
    models: dict[str, str]
    explain: bool
    attempts: Any

    def __call__(self, task: dict[str, Any]) -> dict[str, bytes]:
        """Run one task, and return its pickled results."""
        try:
            result: object = self._run(str(task["number"]), pickle.loads(task["records"]))
        except NumhgError as error:  # As a value, so that the user gets it without Ray's wrapping.
            result = error
        return {"result": pickle.dumps(result)}

    def _run(self, task: str, records: Sequence[Record]) -> list[RowResult]:
        """Run a task. If it keeps killing its worker, run it row by row to find the cause."""
        if (done := self._attempt(task, records)) is not None:
            return done
        done, fatal = [], 0
        for at, record in enumerate(records):
            alone = self._attempt(f"{task} {at}", [record])
            done += alone or [failed(self._job, record, "this row killed its Ray worker")]
            if (fatal := fatal + (alone is None)) == _MAX_FATAL_ROWS:
                raise NumhgError("row after row kills its Ray worker, which may lack memory")
        return done

    def _attempt(self, work: str, records: Sequence[Record]) -> list[RowResult] | None:
        if ray.get(self.attempts.begin.remote(work)) >= _ATTEMPTS:
            return None
        chunks = chunks_of(records, self._job.chunk)
        done = [row for chunk in chunks for row in run_chunk(self._job, chunk, self.explain)]
        ray.get(self.attempts.end.remote(work))
        return done

    @cached_property
    def _job(self) -> JobSpec:
        tool: Tool = self.kind(self.options)
        if fingerprints(tool) != self.models:
            raise ModelError("a worker has other weights than this machine: install one numhg")
        return job_of(tool)
