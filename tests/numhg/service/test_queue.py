import threading
from contextlib import closing
from queue import SimpleQueue

import pytest

from numhg.service.queue import Batching, BatchQueue, QueueFull


@pytest.fixture
def held():
    """A queue whose thread is busy until the event is set."""
    begun, released = threading.Event(), threading.Event()
    with closing(BatchQueue(6)) as queue:
        queue.submit("held", lambda _: [begun.set() or released.wait()], Batching(1), [0])
        begun.wait()
        yield queue, released
        released.set()


def test_what_waits_together_shares_a_batch_and_lanes_take_turns(held):
    (queue, released), batches = held, []

    def shout(items):
        batches.append("".join(items))
        return [item.upper() for item in items]

    asked = [("long", "ab"), ("short", "x"), ("long", "cde")]
    futures = [f for lane, items in asked for f in queue.submit(lane, shout, Batching(3), items)]
    released.set()
    assert "".join(future.result() for future in futures) == "ABXCDE"
    assert batches == ["abc", "x", "de"]


def test_a_full_queue_takes_none_of_a_list_until_something_is_cancelled(held):
    (queue, released), seen = held, []

    def note(items):
        seen.extend(items)
        return items

    waiting = queue.submit("a", note, Batching(9), "abcde")
    with pytest.raises(QueueFull):
        queue.submit("a", note, Batching(9), "fg")
    waiting[0].cancel()
    queue.submit("a", note, Batching(9), "hi")
    released.set()
    queue.close()
    assert "".join(seen) == "bcdehi"


def test_a_failure_is_its_own_batchs(held):
    queue, released = held
    (bad,), (good,) = (
        queue.submit("a", lambda _: 1 / 0, Batching(1), [1]),
        queue.submit("b", list, Batching(1), [2]),
    )
    released.set()
    assert isinstance(bad.exception(), ZeroDivisionError) and good.result() == 2


@pytest.mark.parametrize(
    ("first", "expected"), [("a", ["a", "x", "b", "y", "z"]), ("ac", ["x", "y", "acb", "z"])]
)
def test_slow_work_gives_way_only_while_its_batch_is_growing(held, first, expected):
    (queue, released), batches = held, []

    def note(items):
        batches.append("".join(items))
        if items == ["x"]:
            queue.submit("slow", note, Batching(9, gathers=True), "b")
        return items

    queue.submit("slow", note, Batching(9, gathers=True), first)
    queue.submit("quick", note, Batching(1), "xyz")
    released.set()
    queue.close()
    assert batches == expected


def test_it_rests_on_its_own_thread_after_the_work(monkeypatch):
    monkeypatch.setattr("numhg.service.queue._RESTS_AFTER", 0)
    events = SimpleQueue()
    with closing(BatchQueue(1, lambda: events.put(threading.current_thread()))) as queue:
        queue.call(lambda: events.put("work"))
        assert events.get(timeout=30) == "work"
        assert events.get(timeout=30).name == "numhg-models"
