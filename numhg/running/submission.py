"""The files that the shared task's organisers ask for."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar, get_args

from calc.arguments import check_choice
from calc.errors import InputError, NumhgError
from numhg.blanks.filler import BlankFiller
from numhg.headlines.writer import HeadlineWriter
from numhg.model_choice import task_of, tasks_of
from numhg.options import (
    UNCHECKED,
    BlankMethod,
    BlankOptions,
    GenerateMethod,
    GenerateOptions,
    ModelOptions,
    options_of,
    path_of,
)
from numhg.records.fields import ReadOptions
from numhg.records.journal import Entry
from numhg.records.reading import InputFile, open_source
from numhg.records.writing import claimed, write_rows
from numhg.running.jobs import JobSpec, Tool, job_of
from numhg.running.notes import NOTES
from numhg.running.runner import Summary, count_rows, run_source, write_output

JobOptions = TypeVar("JobOptions", BlankOptions, GenerateOptions)


def submit(
    output: str | Path,
    *,
    blank: str | Path | None = None,
    generate: str | Path | None = None,
    methods: Sequence[str] = (),
    options: ModelOptions | None = None,
    read: ReadOptions | None = None,
    resume: bool = False,
) -> dict[str, Summary]:
    """Write `blank.json`, `blank.txt`, `generate.json` and `generate.txt` in the folder `output`.

    `methods` has at most one method of `blank` and one of `generate`. The large models are used,
    unless `options` names a size or the method has only a base model.
    """
    chosen, folder = options_of(ModelOptions, options), path_of(output)
    blank_method, generate_method = _method_for_each_task(methods)
    shared = {field.name: getattr(chosen, field.name) for field in fields(ModelOptions)}
    shared["size"] = chosen.size or "large"
    for_blank = BlankOptions(**shared, method=blank_method or BlankOptions.method)
    if generate_method == "fusion":
        shared["size"] = chosen.size or "base"
    for_generate = GenerateOptions(
        **shared,
        method=generate_method,
        numerals="auto" if generate_method in UNCHECKED else "one",
    )
    tools: dict[str, tuple[Tool, str | Path]] = {}
    if blank:
        tools["blank"] = BlankFiller(_without_others_models(for_blank, for_generate)), blank
    if generate:
        writer = HeadlineWriter(_without_others_models(for_generate, for_blank))
        tools["generate"] = writer, generate
    if not tools:
        raise InputError("give the test file of one task or both: --blank IN, --generate IN")

    with ExitStack() as stack:
        sources = {
            task: stack.enter_context(open_source(f, read)) for task, (_, f) in tools.items()
        }
        inputs = [path for source in sources.values() for path in source.files]
        for task, (tool, _) in tools.items():
            for suffix in (".json", ".txt"):
                stack.enter_context(claimed(folder / (task + suffix), inputs))
            count_rows(job_of(tool), sources[task])
        summaries = {}
        for task, source in sources.items():
            tool, _ = tools.pop(task)  # One model in memory at a time.
            path = folder / f"{task}.json"
            summaries[task] = run_source(tool, source, path, False, resume, _write_both)
            check_submission(job_of(tool), source, path)
        return summaries


def _method_for_each_task(methods: Sequence[str]) -> tuple[Any, Any]:
    """Return the method of `blank` and that of `generate`. The two tasks share no method's name."""
    methods = [methods] if isinstance(methods, str) else methods
    by_task = {"blank": get_args(BlankMethod), "generate": get_args(GenerateMethod)}
    for method in methods:
        check_choice("method", method, (*by_task["blank"], *by_task["generate"]))
    chosen = []
    for task, known in by_task.items():
        if len(named := sorted(set(methods) & set(known))) > 1:
            raise InputError(f"{named[0]} and {named[1]} are both methods of {task}: give one")
        chosen.append(named[0] if named else None)
    return chosen[0], chosen[1]


def _without_others_models(
    options: JobOptions, other: BlankOptions | GenerateOptions
) -> JobOptions:
    """Leave out each model that only the other job can use."""
    theirs = set(tasks_of(other)) - set(tasks_of(options))
    models = [name for name in options.models if task_of(name) not in theirs]
    return replace(options, models=models)


def _write_both(path: Path, job: JobSpec, entries: Callable[[], Iterable[Entry]]) -> None:
    def rows() -> Iterable[dict[str, object]]:
        for entry in entries():
            yield {
                name: "" if value is None and name in job.writes else value
                for name, value in entry["row"].items()
                if name not in NOTES
            }

    write_rows(path, rows)
    write_output(path.with_suffix(".txt"), job, entries)


def check_submission(job: JobSpec, source: InputFile, path: Path) -> None:
    """Read both files back, and compare their rows, order and fields with the input's."""
    given = list(source.records(job.reads))
    back = ReadOptions(columns=source.options.columns)
    written = list(InputFile(path, str(path), back).records((*job.reads, *job.writes)))
    lines = InputFile(path.with_suffix(".txt"), str(path), back).lines()
    if not len(given) == len(written) == len(lines):
        raise NumhgError(
            f"{source.name} has {len(given)} rows, "
            f"but {path} has {len(written)} and its .txt {len(lines)}"
        )
    for original, row, line in zip(given, written, lines, strict=True):
        if original.error:
            continue
        if any(original.columns.get(c) != row.columns.get(c) for c in original.names.values()):
            raise NumhgError(f"row {row.number} of {path} is not row {row.number} of {source.name}")
        if any(name not in row.names for name in job.writes):
            raise NumhgError(f"row {row.number} of {path} lacks one of {', '.join(job.writes)}")
        result = row.columns[row.names[job.writes[-1]]]
        if not isinstance(result, list) and (result or "").split() != line.split():
            raise NumhgError(f"row {row.number} of {path} differs from that line of its .txt")
