"""The service's job objects: one for each set of flags, all sharing one store of models."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

import numhg
from calc.errors import ModelError
from calc.intake import take_article
from calc.quantities.conversions import usual_ratios
from numhg.model_choice import MethodOptions, task_of, tasks_of
from numhg.options import BlankOptions, GenerateOptions, ModelOptions, VerifyOptions
from numhg.running.jobs import Tool, fingerprints

_KEPT = 16
_FINGERPRINT_LENGTH = 12
_TOOLS: dict[type, Callable[..., Tool]] = {
    BlankOptions: numhg.BlankFiller,
    GenerateOptions: numhg.HeadlineWriter,
    VerifyOptions: numhg.Verifier,
}
_SAMPLE = "A barn fire killed 14 cows and 9 pigs on Monday, and caused $200,000 in damage."
_FOREIGN_SAMPLE = "Un incendie a tué 14 vaches lundi soir dans une ferme près de Lyon."


class Jobs:
    """Makes and caches a job object for each set of flags."""

    def __init__(self, served: ModelOptions) -> None:
        self._shared = {field.name: getattr(served, field.name) for field in fields(ModelOptions)}
        self._task_of = {name: task_of(name) for name in served.models}
        self._store = numhg.ModelStore()
        self.tool = lru_cache(_KEPT)(self._tool)
        """Returns the job object for some options. Only the models' thread may call it."""
        self._models: dict[tuple[type, str | None], str] = {}

    def options(self, kind: type[MethodOptions], flags: dict[str, Any]) -> MethodOptions:
        """Combine a request's flags with the service's, and the `--model`s that the job can use."""
        options = kind(**self._shared | flags)
        tasks = tasks_of(options)
        return replace(
            options, models=tuple(n for n, task in self._task_of.items() if task in tasks)
        )

    def headers(self, options: MethodOptions) -> dict[str, str]:
        """Return the header that names a job's models, if that job has run."""
        models = self._models.get((type(options), options.method))
        return {"Numhg-Models": models} if models else {}

    def load(self) -> None:
        """Run each job once, so that no request waits for a model or finds it damaged."""
        jobs: list[Any] = [self.tool(self.options(kind, {})) for kind in _TOOLS]
        filler, writer, verifier = jobs
        filler.fill(_SAMPLE, "Fire Kills ____ Animals")
        verifier.verify(_SAMPLE, "Fire Kills 9 Cows")
        writer.write(_SAMPLE)
        take_article(_FOREIGN_SAMPLE)  # Only such a text loads the language identifier,
        usual_ratios()  # and only a measured unit loads pint.

    def _tool(self, options: MethodOptions) -> Tool:
        try:
            tool = _TOOLS[type(options)](options, self._store)
        except ModelError as error:
            if options.method == type(options).method:
                raise
            raise numhg.InputError(
                f"'method' {options.method} is not served here: {error}"
            ) from None
        if not self.headers(options):
            self._models[type(options), options.method] = ", ".join(
                f"{task}={digest[:_FINGERPRINT_LENGTH]}"
                for task, digest in fingerprints(tool).items()
            )
        return tool
