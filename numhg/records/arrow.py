"""Parquet files and saved datasets, as a stream of rows that JSON can hold."""

import base64
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from calc.errors import InputError
from numhg.records.rows import HeaderScore, Row


def parquet_rows(path: Path, score: HeaderScore, encoding: str) -> Iterator[Row]:
    import pyarrow.parquet

    try:
        for batch in pyarrow.parquet.ParquetFile(path).iter_batches(1024):
            yield from _rows(batch.to_pylist(), score, encoding)
    except pyarrow.ArrowException as error:
        raise InputError(f"it is not a Parquet file: {error}") from None


def dataset_rows(path: Path, score: HeaderScore, encoding: str) -> Iterator[Row]:
    import datasets

    saved = datasets.load_from_disk(str(path))
    if isinstance(saved, datasets.DatasetDict):
        if len(saved) != 1:
            raise InputError(f"it holds the splits {', '.join(map(str, saved))}: give one's folder")
        (saved,) = saved.values()
    return _rows(saved, score, encoding)


def _rows(rows: Iterable[dict[str, Any]], score: HeaderScore, encoding: str) -> Iterator[Row]:
    """Bytes are text. Those that are not, such as a picture's, pass through in Base64."""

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
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return ({column: plain(column, value) for column, value in row.items()} for row in rows)
