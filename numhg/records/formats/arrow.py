"""Parquet files and saved datasets, as a stream of rows that JSON can hold."""

import base64
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.records.formats.rows import HeaderScore, Row


def parquet_rows(path: Path, score: HeaderScore, encoding: str) -> Iterator[Row]:
    """Yield a Parquet file's rows."""
    import pyarrow.parquet

    try:
        for batch in pyarrow.parquet.ParquetFile(path).iter_batches(1024):
            yield from _rows(batch, score, encoding)
    except pyarrow.ArrowException as error:
        raise InputError(f"it is not a Parquet file: {error}") from None


def dataset_rows(path: Path, score: HeaderScore, encoding: str) -> Iterator[Row]:
    """Yield the rows of a dataset that was saved to disk."""
    import datasets

    saved = datasets.load_from_disk(str(path))
    if isinstance(saved, datasets.DatasetDict):
        if len(saved) != 1:
            raise InputError(f"it holds the splits {', '.join(map(str, saved))}: give one's folder")
        (saved,) = saved.values()
    for batch in saved.with_format("arrow").iter(1024):  # Whatever format it was saved with.
        yield from _rows(batch, score, encoding)


def _shortest(value: float, kind: str) -> float:
    """Return a narrow float's shortest decimal: 4.7 in 32 bits would otherwise be 4.699999809."""
    import numpy as np

    narrow = np.float16 if "halffloat" in kind else np.float32 if "float" in kind else float
    with np.errstate(over="ignore"):
        return float(str(narrow(value))) if float(narrow(value)) == value else value


def _rows(batch: Any, score: HeaderScore, encoding: str) -> Iterator[Row]:
    """Yield a batch's rows. Bytes are decoded as text or, like a picture's, kept in Base64."""
    kinds = {field.name: str(field.type) for field in batch.schema}

    def plain(column: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: plain(column, part) for key, part in value.items()}
        if isinstance(value, list | tuple):
            return [plain(column, part) for part in value]
        if isinstance(value, bytes):
            try:
                return value.decode(encoding)
            except UnicodeError:
                if score([column]):
                    raise
                return base64.b64encode(value).decode()
        if isinstance(value, float):
            return _shortest(value, kinds[column]) if math.isfinite(value) else None
        return value

    rows = batch.to_pylist()
    return ({column: plain(column, value) for column, value in row.items()} for row in rows)
