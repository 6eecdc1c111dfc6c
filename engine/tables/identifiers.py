"""Columns that only identify or count the rows. In a sorted file they would give the label away."""

import re

import numpy as np

from .column import TableColumn

_SUBJECT = (
    "row|record|case|sample|subject|patient|participant|respondent|person|student|employee|customer|client|user|member"
    "|passenger|account|order|invoice|transaction|ticket|loan|item|product|obs|observation|instance|example|serial"
)
# Matched against a name's words, in lower case and with one space between them.
_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|uid|identifier)( .*)?"
    rf"|({_SUBJECT}) ?(id|(code )?(no|nr|num|number)|#|code|key|index|idx)"
    r"|id(no|nr|num|number)|row( ?names?)?|index|idx|serial|subject|patient|(s|sl|sr) ?no|nr|#|unnamed( \d+)+"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
_LEAST_DISTINCT = 0.9  # the share of the rows; real files enter a few patients twice


def is_identifier(column: TableColumn, is_unnamed_first: bool) -> bool:
    """`is_unnamed_first` is for the index that R and pandas write under an empty name."""
    name = " ".join(_WORD.findall(column.name)).lower() if column.named else ""
    if not (is_unnamed_first or name == "no" or _IDENTIFIER_NAME.fullmatch(name)) or column.kind != "numbers":
        return False
    values = column.values[np.isfinite(column.values)]
    if len(values) < 2 or (values % 1).any():
        return False
    if name == "no" and np.ptp(values) >= 2 * len(values):  # it could also be votes, or nitric oxide
        return False
    has_too_many_digits = column.precision_loss_row is not None
    distinct = len(np.unique(column.text_cells.codes if has_too_many_digits else values))
    return distinct >= _LEAST_DISTINCT * len(values)


def rises_by_one(column: TableColumn) -> bool:
    """Whether it counts the rows, for long enough that this is no accident."""
    if column.kind != "numbers" or column.values[0] % 1:
        return False
    values = column.values
    is_long_enough = (values[0] in (0, 1) and len(values) > 2) or (values[0] > 0 and len(values) > 4)
    return bool(is_long_enough and values[1] == values[0] + 1 and (values == values[0] + np.arange(len(values))).all())
