"""The rows that a run has finished so far, kept beside its output so that it can be resumed."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.records.writing import json_line

FORMAT_VERSION = 1
Entry = dict[str, Any]


class Journal:
    """JSON Lines: a description of the run, and then one line for each chunk of rows."""

    def __init__(self, output: Path, run: dict[str, Any]) -> None:
        self.path = output.with_name(output.name + ".partial")
        self.run = json.loads(json_line({"format_version": FORMAT_VERSION, **run}))

    def start(self, resume: bool) -> None:
        if not (resume and self._reopen()):
            self.path.write_text(json_line(self.run) + "\n", encoding="utf-8")

    def _reopen(self) -> bool:
        if not self.path.exists():
            return False
        with self.path.open("r+b") as file:
            first = file.readline()
            if not first.endswith(b"\n"):
                return False
            earlier = self._parse(first)
            if changed := [key for key, was in earlier.items() if self.run.get(key) != was]:
                raise InputError(
                    f"{self.path} is from a run with another {' and '.join(changed)}: "
                    "repeat that command, or leave out --resume to start over"
                )
            # A kill may have cut the last line short.
            file.truncate(len(first) + sum(len(line) for line in file if line.endswith(b"\n")))
        return True

    def append(self, entries: Iterable[Entry]) -> None:
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(json_line({"entries": list(entries)}) + "\n")

    def entries(self) -> Iterator[Entry]:
        with self.path.open("rb") as file:
            next(file)
            for line in file:
                yield from self._parse(line)["entries"]

    def _parse(self, line: bytes) -> dict[str, Any]:
        try:
            return dict(json.loads(line))
        except (ValueError, TypeError):
            raise InputError(f"{self.path} is damaged: leave out --resume to start over") from None
