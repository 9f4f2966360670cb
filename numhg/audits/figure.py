"""An audit's shares by operation, as a chart for a paper."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from numhg.metrics.statistics import Estimate

_MARKERS = "osD^vPX"
_BAND = 0.6  # How much of an operation's row its systems' points take up.
# Names are not read as mathematics. Publishers refuse a PDF with Type 3 fonts.
_STYLE = {"text.parse_math": False, "pdf.fonttype": 42, "font.size": 9}


def draw(systems: Mapping[str, Mapping[str, Estimate]], measure: str, format: str) -> bytes:
    """Return a `pdf`, `svg` or `png` chart, with each system's share for each operation."""
    operations = list(dict.fromkeys(name for shares in systems.values() for name in shares))
    with rc_context(_STYLE):  # type: ignore[arg-type]
        height = 1 + len(operations) * (0.18 + 0.09 * len(systems))
        figure = Figure(figsize=(5.5, height), layout="constrained")
        axes = figure.subplots()
        drawn: list[Any] = []  # A legend takes error bars, though its annotations do not say so.
        for at, shares in enumerate(systems.values()):
            offset, estimates = _BAND * ((at + 0.5) / len(systems) - 0.5), shares.values()
            drawn.append(
                axes.errorbar(
                    [e.value for e in estimates],
                    [operations.index(name) + offset for name in shares],
                    xerr=[
                        [max(0, e.value - e.low) for e in estimates],
                        [max(0, e.high - e.value) for e in estimates],
                    ],
                    fmt=_MARKERS[at % len(_MARKERS)],
                    markersize=4,
                    linewidth=1,
                )
            )
        axes.set_yticks(range(len(operations)), [_labelled(name, systems) for name in operations])
        axes.set(xlim=(-2, 102), xlabel=f"{measure} (%), with 95% intervals")
        axes.invert_yaxis()
        axes.grid(axis="x", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(drawn, list(systems), loc="outside upper center", ncols=3, frameon=False)
        figure.savefig(content := BytesIO(), format=format, dpi=200)
    return content.getvalue()


def _labelled(operation: str, systems: Mapping[str, Mapping[str, Estimate]]) -> str:
    """Add the size of an operation's group, if that is the same for every system."""
    sizes = {shares[operation].rows for shares in systems.values() if operation in shares}
    return f"{operation} (n = {sizes.pop():,})" if len(sizes) == 1 else operation
