"""The one thread that runs the models, and the bounded queue in front of it."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Work = Callable[[list[Any]], Sequence[Any]]
"""From some items to a result for each."""
_RESTS_AFTER = 0.1  # In seconds.


class Batching(NamedTuple):
    size: int = 1
    gathers: bool = False
    """For slow work that gains much from company: while more keep coming, other lanes go first."""


class QueueFull(Exception):
    pass


@dataclass
class _Lane:
    work: Work
    batching: Batching
    waiting: deque[tuple[Any, Future[Any]]] = field(default_factory=deque)
    gathered: int = 1
    """How many were waiting when it last gave up its turn. One alone never does."""

    @property
    def is_gathering(self) -> bool:
        return self.batching.gathers and self.gathered < len(self.waiting) < self.batching.size


class BatchQueue:
    """Items in one lane share batches. Lanes take turns, so a long list delays others little."""

    def __init__(self, capacity: int, at_rest: Callable[[], object] = lambda: None) -> None:
        """`at_rest` is called on the models' thread whenever the work has stopped for a while."""
        self.capacity, self._at_rest = capacity, at_rest
        self._lanes: dict[Hashable, _Lane] = {}
        self._changed = threading.Condition()
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="numhg-models", daemon=True)
        self._thread.start()

    def submit(
        self, lane: Hashable, work: Work, batching: Batching, items: Sequence[Any]
    ) -> list[Future[Any]]:
        """All the items are taken, or none. One whose future is cancelled is never worked on."""
        futures: list[Future[Any]] = [Future() for _ in items]
        with self._changed:
            self._drop_cancelled()
            if (
                sum(len(other.waiting) for other in self._lanes.values()) + len(items)
                > self.capacity
            ):
                raise QueueFull
            if items:
                waiting = self._lanes.setdefault(lane, _Lane(work, batching)).waiting
                waiting.extend(zip(items, futures, strict=True))
                self._changed.notify()
        return futures

    def call(self, work: Callable[[], object]) -> None:
        """On the models' thread, so that torch makes only one team of threads."""
        (done,) = self.submit(work, lambda _: [work()], Batching(), [None])
        done.result()

    def close(self) -> None:
        """What is waiting is finished first."""
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()

    def _drop_cancelled(self) -> None:
        for lane in self._lanes.values():
            lane.waiting = deque(pair for pair in lane.waiting if not pair[1].cancelled())

    def _run(self) -> None:
        while self._take_a_turn():
            with self._changed:
                has_more = self._changed.wait_for(self._is_called, _RESTS_AFTER)
            if not has_more:
                self._at_rest()

    def _is_called(self) -> bool:
        return bool(self._lanes or self._is_closed)

    def _take_a_turn(self) -> bool:
        with self._changed:
            self._changed.wait_for(self._is_called)
            if not self._lanes:
                return False
            key, lane = next(iter(self._lanes.items()))
            if lane.is_gathering:
                lane.gathered = len(lane.waiting)
                self._lanes[key] = self._lanes.pop(key)
                return True
            lane.gathered = 1
            batch: list[tuple[Any, Future[Any]]] = []
            while lane.waiting and len(batch) < lane.batching.size:
                item, future = lane.waiting.popleft()
                if future.set_running_or_notify_cancel():
                    batch.append((item, future))
        try:
            results = lane.work([item for item, _ in batch]) if batch else []
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)
        except Exception as error:  # It is the requests' to report. The thread must go on.
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        with self._changed:  # Only now, so that whoever came meanwhile goes before it.
            del self._lanes[key]
            if lane.waiting:
                self._lanes[key] = lane
        return True
