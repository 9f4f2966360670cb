"""The one thread that runs the models, and the bounded queue in front of it.

Several batches can be under way on that thread, each in a greenlet. They take turns of a tenth of
a second, which end at the library's preemption points. Threads would do the same, but each would
get its own team of torch's workers, and those would slow one another down.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import torch
from greenlet import getcurrent, greenlet

from calc.preemption import on_preemption_point

Work = Callable[[list[Any]], Sequence[Any]]
"""Takes some items, and returns a result for each."""
Item = tuple[Any, Future[Any]]
_TURN_SECONDS = 0.1
_REST_SECONDS = 0.1


@dataclass(frozen=True, eq=False)
class Batching:
    """The batch limits of one kind of work. Each instance has its own allowance of batches."""

    size: int = 1
    at_once: int = 1
    """How many batches of this kind may be under way."""


class QueueFull(Exception):
    """The queue has no room for a request's items."""


@dataclass
class _Lane:
    """Waiting items that can share a batch."""

    work: Work
    batching: Batching
    waiting: deque[Item] = field(default_factory=deque)


class _Batch:
    """Items that are being worked on."""

    def __init__(self, lane: _Lane, items: Sequence[Item]) -> None:
        self.batching, self._work = lane.batching, lane.work
        self._inputs, self._futures = [item for item, _ in items], [future for _, future in items]
        self._greenlet, self._scheduler = greenlet(self._run), getcurrent()
        self._turn_end = 0.0

    @property
    def is_over(self) -> bool:
        return bool(self._greenlet.dead)

    def take_a_turn(self) -> None:
        """Work until the turn is used up, or stop for good if no result is wanted any more."""
        self._turn_end = time.monotonic() + _TURN_SECONDS
        if all(future.cancelled() for future in self._futures):
            self._greenlet.throw()
        else:
            self._greenlet.switch()

    def _pause_if_due(self) -> None:
        if time.monotonic() >= self._turn_end:
            self._scheduler.switch()

    def _run(self) -> None:
        on_preemption_point.set(self._pause_if_due)
        try:
            for future, result in zip(self._futures, self._work(self._inputs), strict=True):
                with suppress(InvalidStateError):  # Its client has left.
                    future.set_result(result)
        except Exception as error:  # The requests report it, and the thread goes on.
            for future in self._futures:
                with suppress(InvalidStateError):
                    future.set_exception(error)


class BatchQueue:
    """Batches the items of each lane, and shares the models' time among the batches."""

    def __init__(self, capacity: int, at_rest: Callable[[], object] = lambda: None) -> None:
        """Start the models' thread, which calls `at_rest` whenever it has been idle for a while."""
        self.capacity, self._at_rest = capacity, at_rest
        self._lanes: dict[Hashable, _Lane] = {}
        self._under_way: deque[_Batch] = deque()
        self._changed = threading.Condition()
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="numhg-models", daemon=True)
        self._thread.start()

    def submit(
        self, lane: Hashable, work: Work, batching: Batching, items: Sequence[Any]
    ) -> list[Future[Any]]:
        """Queue all of the items, or none. Cancelling their futures stops the work on them."""
        futures: list[Future[Any]] = [Future() for _ in items]
        with self._changed:
            self._drop_cancelled()
            waiting = sum(len(other.waiting) for other in self._lanes.values())
            if waiting + len(items) > self.capacity:
                raise QueueFull
            if items:
                joined = self._lanes.setdefault(lane, _Lane(work, batching))
                joined.waiting.extend(zip(items, futures, strict=True))
                self._changed.notify()
        return futures

    def call(self, work: Callable[[], object]) -> None:
        """Run `work` on the models' thread, and wait for it."""
        (done,) = self.submit(work, lambda _: [work()], Batching(), [None])
        done.result()

    def close(self) -> None:
        """Finish what is waiting, and end the thread."""
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()

    def _drop_cancelled(self) -> None:
        for lane in self._lanes.values():
            lane.waiting = deque(item for item in lane.waiting if not item[1].cancelled())

    # Inference mode is per thread. Keeping it on stops one batch from turning it off for another.
    @torch.inference_mode()
    def _run(self) -> None:
        while self._wait_for_work():
            self._start_batches()
            self._under_way[0].take_a_turn()
            if self._under_way[0].is_over:
                self._under_way.popleft()
            else:
                self._under_way.rotate(-1)

    def _wait_for_work(self) -> bool:
        """Return False once the queue is closed and has nothing left."""

        def has_work() -> bool:
            return bool(self._lanes or self._under_way)

        with self._changed:
            if self._changed.wait_for(lambda: has_work() or self._is_closed, _REST_SECONDS):
                return has_work()
        self._at_rest()
        with self._changed:
            self._changed.wait_for(lambda: has_work() or self._is_closed)
            return has_work()

    def _start_batches(self) -> None:
        """Start a batch from each lane that has room. A lane with items left goes to the back."""
        with self._changed:
            for key, lane in list(self._lanes.items()):
                batching = lane.batching
                if sum(batch.batching is batching for batch in self._under_way) < batching.at_once:
                    count = min(batching.size, len(lane.waiting))
                    items = [lane.waiting.popleft() for _ in range(count)]
                    wanted = [item for item in items if not item[1].cancelled()]
                    self._under_way.append(_Batch(lane, wanted))
                    del self._lanes[key]
                    if lane.waiting:
                        self._lanes[key] = lane
