import threading
from contextlib import closing
from queue import SimpleQueue

import pytest

from calc.preemption import preemption_point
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
    (queue, released), batches, batching = held, [], Batching(3)

    def shout(items):
        batches.append("".join(items))
        return [item.upper() for item in items]

    asked = [("long", "ab"), ("short", "x"), ("long", "cde")]
    futures = [f for lane, items in asked for f in queue.submit(lane, shout, batching, items)]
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


def test_long_work_gives_way_and_stops_when_it_is_cancelled():
    begun, stopped, batching = threading.Event(), threading.Event(), Batching(at_once=2)

    def endless(_):
        begun.set()
        try:
            while True:
                preemption_point()
        finally:
            stopped.set()

    with closing(BatchQueue(2)) as queue:
        (long,) = queue.submit("a", endless, batching, [0])
        begun.wait()
        (short,) = queue.submit("a", list, batching, ["done"])
        assert short.result(timeout=30) == "done" and not stopped.is_set()
        assert long.cancel() and stopped.wait(30)


def test_it_rests_on_its_own_thread_after_the_work(monkeypatch):
    monkeypatch.setattr("numhg.service.queue._REST_SECONDS", 0)
    events = SimpleQueue()
    with closing(BatchQueue(1, lambda: events.put(threading.current_thread()))) as queue:
        assert events.get(timeout=30).name == "numhg-models"
        queue.call(lambda: events.put("work"))
        assert events.get(timeout=30) == "work"
        assert events.get(timeout=30).name == "numhg-models"
