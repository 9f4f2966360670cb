"""Flags that several commands share, and the decorator that turns flags into an options object."""

import dataclasses
import datetime
import functools
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Argument, Option

from numhg import options
from numhg.records.fields import columns_from

Command = Callable[..., None]
Device = Annotated[options.Device, Option(help="Where models run.")]
Seed = Annotated[int, Option(min=0, help="The random seed.")]
Resume = Annotated[bool, Option("--resume", help="Continue a run that was stopped.")]
# The flag for each field. A string is the help text of a flag with the field's own name and type.
_SHARED: dict[str, object] = {
    "source": Annotated[
        str | None, Argument(metavar="IN", help="A file or a folder, or - for standard input.")
    ],
    "output": Annotated[
        Path | None, Option("--output", "-o", help="A .json, .jsonl, .csv, .tsv or .txt file.")
    ],
    "text": "One article, in place of IN.",
    "headline": Annotated[
        list[str] | None, Option(help="The headline, for one article. May be repeated.")
    ],
    "readable": "Print as for a terminal, even in a pipe.",
    "explain": "Add confidence, evidence and alternatives.",
    "resume": Resume,
    "ray": Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on a Ray cluster; local starts one.")
    ],
    "size": "Which shipped model to use.",
    "models": Annotated[
        list[str] | None,
        Option("--model", help="A folder or hub id, in place of a shipped model. May be repeated."),
    ],
    "device": Device,
    "seed": Seed,
    "date": Annotated[
        datetime.datetime | None,
        Option(formats=["%Y-%m-%d"], help="The day of publication, if there is no dateline."),
    ],
    "int8": Annotated[
        bool,
        Option("--int8/--float32", help="int8 on a CPU and bfloat16 on CUDA, or float32 on both."),
    ],
    "searches": "How hypotheses are made, each with an optional count: greedy,beam:3",
    "encoding": "The encoding of input text files.",
    "columns": Annotated[
        list[str] | None,
        Option(
            "--column", metavar="FIELD=NAME", help="The column that holds a field. May be repeated."
        ),
    ],
    "lines": "A text file holds one article a line.",
    "format": Annotated[
        str | None,
        Option(metavar="NAME", help="The input's usual ending. With jsonl, a pipe is live."),
    ],
}


# These convert a flag's value where its type differs from the field's.
_CONVERTERS: dict[str, Any] = {
    "models": list,
    "headline": list,
    "hypotheses": list,
    "date": datetime.datetime.date,
    "columns": columns_from,
}


def expand(
    kind: type,
    without: str = "",
    defaults: Mapping[str, object] | None = None,
    **particular: object,
) -> Callable[[Command], Command]:
    """Give a command a flag for each field of its argument of the dataclass `kind`.

    `without` names the fields that get none. `particular` declares the flags that are not shared.
    """
    declared, types, flags = _SHARED | particular, get_type_hints(kind), {}
    for field in dataclasses.fields(kind):
        if (name := field.name) in without.split():
            continue
        default = None if name in _CONVERTERS else (defaults or {}).get(name, field.default)
        if isinstance(flag := declared[name], str):
            # A switch that is off by default needs no --no- form.
            switch = ["--" + name.replace("_", "-")] if default is False else []
            flag = Annotated[types[name], Option(*switch, help=flag)]
        flags[name] = Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=flag)

    def decorate(command: Command) -> Command:
        given = [*signature(command).parameters.values()]
        at = [parameter.annotation for parameter in given].index(kind)

        @functools.wraps(command)
        def expanded(**typed: Any) -> None:
            chosen = {name: value for name in flags if (value := typed.pop(name)) is not None}
            for name in chosen.keys() & _CONVERTERS:
                chosen[name] = _CONVERTERS[name](chosen[name])
            command(**typed, **{given[at].name: kind(**chosen)})

        joined = [*given[:at], *flags.values(), *given[at + 1 :]]
        keywords = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in joined]
        expanded.__signature__ = Signature(keywords)  # type: ignore[attr-defined]
        expanded.__annotations__ = {p.name: p.annotation for p in joined}
        return expanded

    return decorate
