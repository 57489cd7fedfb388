"""JSON and JSON Lines, flat or nested. A review's row number is its line, or else its place among the reviews."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd

from startrack_core.errors import StarTrackError
from startrack_core.reviews.columns import repeated
from startrack_core.reviews.formats.delimited import as_text
from startrack_core.reviews.formats.grid import BATCH_ROWS, FAULT, Grid, as_texts, batch_of
from startrack_core.reviews.limits import check_column_count, check_review_count

Record = dict[str, Any]

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*(\{|\[|"|\]\s*$))')
_REVIEW_LIST = re.compile(r"(?i)(reviews?|feedback|testimonials)(_?(list|data))?$")
_WRAPPED_LIST = re.compile(r"(?i)(^|\.)(data|results|items|records|rows|entry|edges|features|responses)$")
_BROKEN_LINE = "the line is not valid JSON"


def looks_like_json(start: str, name: str) -> bool:
    return bool(_JSON_START.match(start.lstrip("\ufeff")) or re.search(r"(?i)\.(jsonl?|ndjson)(\.gz)?$", name))


def json_grid(file: IO[bytes], encoding: str) -> Grid:
    names: dict[str, int] = {}
    batches: list[pd.DataFrame] = []
    with as_text(file, encoding, newline=None) as text:
        records = _numbered_records(text)
        try:
            while some := list(islice(records, BATCH_ROWS)):
                check_review_count(len(batches) * BATCH_ROWS + len(some))
                batches.append(_batch(some, names))
        except RecursionError as error:
            raise StarTrackError("The JSON is nested too deeply to be a list of reviews.") from error
    for batch in batches:
        for position in range(batch.shape[1] - 1, len(names)):
            batch[position] = repeated("", batch.index)
    return Grid(lambda: (batch[[*range(len(names)), FAULT]] for batch in batches), list(names))


def _batch(records: list[tuple[int, Record | str]], names: dict[str, int]) -> pd.DataFrame:
    """Add the records' new keys to `names`. A broken line shows its start in the first column."""
    rows = [record if isinstance(record, dict) else {next(iter(names), "line"): record} for _, record in records]
    for row in rows:
        for key in row:
            names.setdefault(key, len(names))
    check_column_count(len(names))
    faults = {number: _BROKEN_LINE for number, record in records if isinstance(record, str)}
    columns = [as_texts([row.get(name) for row in rows]) for name in names]
    return batch_of(columns, np.array([number for number, _ in records]), faults)


def _numbered_records(text: IO[str]) -> Iterator[tuple[int, Record | str]]:
    opening = [line.strip() for line in islice(filter(str.strip, iter(lambda: text.readline(2**22), "")), 3)]
    text.seek(0)
    whole_lines = [line.startswith("{") and _parsed(line) is not None for line in opening]
    if len(opening) < 2 or not (whole_lines[0] or (any(whole_lines) and not opening[0].endswith(("[", "{", ",")))):
        yield from enumerate(_document_records(_document(text.read())), start=1)
        return
    for number, line in enumerate(text, start=1):
        if isinstance(value := _parsed(line), dict):
            yield from ((number, record) for record in _records(value))
        elif line.strip():
            yield number, line[:200]


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.strip().removesuffix(","), strict=False)
    except ValueError:
        return None


def _document(text: str) -> Any:
    try:
        return json.loads(text, strict=False) if text.strip() else []
    except ValueError as error:
        raise StarTrackError(f"The file is damaged or is not valid JSON ({error}). Export it again.") from error


def _document_records(document: Any) -> Iterator[Record]:
    if isinstance(document, list):
        for item in document:
            if isinstance(item, list):
                yield from (
                    _document_records(item) if _is_records(item) else [dict(zip(_positions(item), item, strict=True))]
                )
            else:
                yield from _records(item) if isinstance(item, dict) else [{"text": item}]
    elif isinstance(document, dict):
        yield from _object_records(document)


def _object_records(document: Record) -> Iterator[Record]:
    """Find the reviews in a document that is one object: in a list, by product, by column or by id."""
    flat, values = _flattened(document), list(document.values())
    lists = {key: value for key, value in flat.items() if _is_records(value)}
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list) and "data" not in lists:
        yield from (
            dict(zip(map(str, document["columns"]), row, strict=False))
            for row in document["data"]
            if isinstance(row, list)
        )
    elif any(_REVIEW_LIST.search(key) for key in lists):
        yield from _records(document)
    elif len(lists) == len(flat) > 1 and len({frozenset(value[0]) for value in lists.values()}) == 1:
        yield from ({"product": key} | _flattened(item) for key, items in lists.items() for item in items)
    elif lists:
        yield from _document_records(max(lists.values(), key=lambda items: len(items) * len(items[0])))
    elif values and all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        yield from (dict(zip(document, row, strict=True)) for row in zip(*values, strict=True))
    elif values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            yield from ({name: column.get(key) for name, column in document.items()} for key in values[0])
        else:
            yield from (record for value in values for record in _records(value))
    else:
        yield flat


def _records(item: Record) -> Iterator[Record]:
    """The item itself, or the reviews that it holds: a product with its reviews, or one page of an API's answer."""
    flat = _flattened(item)
    for key, value in flat.items():
        if isinstance(value, list) and _is_records(value):
            if _REVIEW_LIST.search(key):
                owner = {_owned(name): cell for name, cell in flat.items() if not isinstance(cell, list)}
                yield from (record | owner for review in value for record in _records(review))
                return
            if _WRAPPED_LIST.search(key) and not any(isinstance(cell, str) and " " in cell for cell in flat.values()):
                yield from _document_records(value)
                return
    yield flat


def _owned(name: str) -> str:
    """Keep a product's own `name`, `id` or `rating` apart from its reviews'."""
    last = name.rpartition(".")[2]
    if last.lower() in ("name", "title", "id"):
        return f"product.{last}" if name.count(".") < 2 else name
    return f"all reviews.{name}" if re.search("(?i)rating|score|stars|text|date|descr|summary|status", last) else name


def _flattened(record: Record, prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _positions(row: list[Any]) -> list[str]:
    return [f"Column {position}" for position in range(1, len(row) + 1)]
