"""The `.partial` file, which holds a run's finished rows so that the run can be resumed."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from calc.errors import InputError
from mhnhg.folders.migrations import upgraded_journal
from numhg.records.formats.json_text import from_json, to_json
from numhg.records.writing import create_like

log = logging.getLogger(__name__)

FORMAT_VERSION = 2
Entry = dict[str, Any]


@dataclass(frozen=True)
class RunDescription:
    """What must be the same for a run to be resumed."""

    input: str
    """A digest of the input."""
    job: Sequence[str]
    """The fields that it writes."""
    options: Mapping[str, Any]
    """The options that are not defaults, so that a later release's new option spoils no journal."""
    models: Mapping[str, str]
    """By task, the name of each model that the user chose."""
    weights: Mapping[str, str]
    """By task, the fingerprint of every model."""

    def differences(self, other: "RunDescription") -> list[str]:
        """List the ways in which `other` differs. A model may move, or change, but not both."""
        has_another_model = any(
            self.models.get(task) != other.models.get(task)
            and self.weights.get(task) != other.weights.get(task)
            for task in {*self.models, *other.models}
        )
        differs = {
            "input": self.input != other.input,
            "job": self.job != other.job,
            "model": has_another_model,
            "set of options": self.options != other.options,
        }
        return [part for part, is_different in differs.items() if is_different]


class Journal:
    """JSON Lines: a description of the run, and then one line for each chunk of rows."""

    def __init__(self, output: Path, run: RunDescription) -> None:
        self.output, self.path = output, output.with_name(output.name + ".partial")
        self._header = to_json({"format_version": FORMAT_VERSION, **asdict(run)}) + "\n"

    def start(self, resume: bool) -> None:
        """Reopen the journal if resuming, and otherwise begin a new one."""
        if not (resume and self._reopen()):
            create_like(self.output, self.path)
            self.path.write_text(self._header, encoding="utf-8")

    def _reopen(self) -> bool:
        if not self.path.exists():
            return False
        with self.path.open("r+b") as file:
            first = file.readline()
            if not first.endswith(b"\n"):
                return False
            run, earlier = self._description(self._header.encode()), self._description(first)
            if changed := run.differences(earlier):
                raise InputError(
                    f"{self.path} is from a run with another {' and '.join(changed)}: "
                    "repeat that command, or leave out --resume to start over"
                )
            if run.weights != earlier.weights:
                log.warning("The weights have changed since the rows in %s were done.", self.path)
            # A kill may have cut the last line short.
            file.truncate(len(first) + sum(len(line) for line in file if line.endswith(b"\n")))
        return True

    def _description(self, line: bytes) -> RunDescription:
        with self._reading():
            header = upgraded_journal(from_json(line.decode()))
            if header.pop("format_version") > FORMAT_VERSION:
                raise InputError(f"{self.path} was written by a newer numhg: upgrade numhg")
            return RunDescription(**header)

    def append(self, entries: Iterable[Entry]) -> None:
        """Add a chunk of finished rows."""
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(to_json({"entries": list(entries)}) + "\n")

    def entries(self) -> Iterator[Entry]:
        """Yield every finished row."""
        with self.path.open("rb") as file:
            next(file)
            for line in file:
                with self._reading():
                    entries = list(from_json(line.decode())["entries"])
                yield from entries

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{self.path} is damaged: leave out --resume to start over") from None
