"""Points at which long work can be paused or stopped, for cooperative multitasking.

The service uses them to let its clients take turns. Anywhere else they do nothing.
"""

from collections.abc import Callable
from contextvars import ContextVar

on_preemption_point: ContextVar[Callable[[], None] | None] = ContextVar(
    "on_preemption_point", default=None
)


def preemption_point() -> None:
    """Let the scheduler run other work, which may use the same models, before this returns."""
    if handler := on_preemption_point.get():
        handler()
