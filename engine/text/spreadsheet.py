"""A result's numbers as CSV that a spreadsheet opens as they are."""

import csv
import io
from collections.abc import Iterator
from itertools import chain

from shatterlab.engine.lab import Numbers, Pacer
from shatterlab.engine.scenefile import plain


def to_csv(numbers: Numbers) -> Iterator[bytes | None]:
    """Yields None while it works, and then the file."""
    text, pacer = io.StringIO(), Pacer()
    writer = csv.writer(text)
    for row in chain([numbers.header], numbers.rows):
        writer.writerow(map(_cell, row))
        if pacer.due():
            yield None
    yield text.getvalue().encode("utf-8-sig")  # the mark makes Excel read Greek letters rightly


def _cell(value: object) -> object:
    """A leading apostrophe is a spreadsheet's own way to say that text is not a formula."""
    if isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return plain(value)
