"""The rows that a run has finished so far, kept beside its output so that it can be resumed."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.records.formats.json_text import from_json, to_json
from numhg.records.writing import create_like

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
Entry = dict[str, Any]


class Journal:
    """JSON Lines: a description of the run, and then one line for each chunk of rows."""

    def __init__(
        self, output: Path, run: dict[str, Any], predecessors: Mapping[str, Sequence[str | None]]
    ) -> None:
        """`predecessors`: for each task, the models whose finished rows this run may keep."""
        self.predecessors = predecessors
        self.output, self.path = output, output.with_name(output.name + ".partial")
        self.run = from_json(to_json({"format_version": FORMAT_VERSION, **run}))

    def start(self, resume: bool) -> None:
        if not (resume and self._reopen()):
            create_like(self.output, self.path)
            self.path.write_text(to_json(self.run) + "\n", encoding="utf-8")

    def _reopen(self) -> bool:
        if not self.path.exists():
            return False
        with self.path.open("r+b") as file:
            first = file.readline()
            if not first.endswith(b"\n"):
                return False
            earlier = self._parse(first)
            is_upgraded = self._follows(earlier.get("model"))
            earlier |= {"model": self.run["model"]} if is_upgraded else {}
            if changed := [key for key, was in earlier.items() if self.run.get(key) != was]:
                raise InputError(
                    f"{self.path} is from a run with another {' and '.join(changed)}: "
                    "repeat that command, or leave out --resume to start over"
                )
            if is_upgraded:
                log.warning("The rows in %s came from an earlier release's weights.", self.path)
            # A kill may have cut the last line short.
            file.truncate(len(first) + sum(len(line) for line in file if line.endswith(b"\n")))
        return True

    def _follows(self, models: object) -> bool:
        """Whether the run's models differ from these only by a new release of the shipped ones."""
        own = self.run["model"]
        if not isinstance(models, dict) or models == own:
            return False
        return all(
            models.get(task) in (own.get(task), *self.predecessors.get(task, ()))
            for task in own | models
        )

    def append(self, entries: Iterable[Entry]) -> None:
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(to_json({"entries": list(entries)}) + "\n")

    def entries(self) -> Iterator[Entry]:
        with self.path.open("rb") as file:
            next(file)
            for line in file:
                yield from self._parse(line)["entries"]

    def _parse(self, line: bytes) -> dict[str, Any]:
        try:
            return dict(from_json(line.decode()))
        except (ValueError, TypeError):
            raise InputError(f"{self.path} is damaged: leave out --resume to start over") from None
