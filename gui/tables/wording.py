"""What the preview says."""

from shatterlab.engine.scene import Refusal
from shatterlab.engine.tables import choices
from shatterlab.engine.tables.formats import NAME_THE_ENCODING
from shatterlab.engine.tables.preview import Preview
from shatterlab.engine.tables.refusals import SettingNeeded
from shatterlab.engine.text import words

HOW_TO_TYPE = (
    "Type one example in each row, under the names. The last column is its label, such as yes or no. "
    "For more columns, type more names."
)
TYPING_KEYS = "Tab: next cell.  Enter: next row.  Ctrl+Enter: use the table."
_REMEDIES = {
    "label": "Choose the label.",
    "positive": "Tick the values that count as positive.",
    "features": "Change the ticks under Features.",
    "header": "Choose the header above the table.",
    "arrays": "Choose the arrays above the table.",
    "decimal": "Choose the decimal mark above the table.",
}


def outcome(preview: Preview, holdout: float) -> str:
    if not (preview.ready and (examples := preview.examples)):
        return _problem(preview)
    rows, positive = len(examples.positive), int(examples.positive.sum())
    features = words.count(examples.values.shape[1], "feature")
    lines = [f"{words.count(rows, 'row')} with {features}: {positive:,} positive and {rows - positive:,} negative."]
    lines += [preview.test_skipped_note] if preview.test_skipped_note else []
    lines += (note.replace(NAME_THE_ENCODING, "choose another above.") for note in examples.notes)
    if test := preview.test_examples:
        lines.append(f"Test data, {test.name}: {' '.join(test.notes)}")
    elif holdout:
        lines.append(f"A random {words.percent(holdout)} of the rows is kept back for testing.")
    return "\n".join(lines)


def _problem(preview: Preview) -> str:
    """What has to be settled before the table can be used."""
    if preview.problem:
        asks_label = isinstance(preview.problem, SettingNeeded) and preview.problem.setting == "label"
        listed = list(preview.candidates)[:12] if asks_label else []
        candidates = (_capital(choices.describe(preview.table, index)) + "." for index in listed)
        return "\n".join([_with_remedy(preview.problem), *candidates])
    assert preview.test_problem and preview.request.test
    return _with_remedy(preview.test_problem, preview.request.test.name)


def _with_remedy(refusal: Refusal, file: str = "") -> str:
    cause = str(refusal)
    if file:
        cause = f"{file}: {cause}"
    else:
        cause = f"The table {cause}" if cause.startswith(("has ", "is ", "holds ", "should ")) else _capital(cause)
    if isinstance(refusal, SettingNeeded) and refusal.cell and refusal.setting == "features":
        return f"{cause}.\nUntick that column, or correct the cell."
    return f"{cause}.\n{_REMEDIES.get(refusal.setting, '')}" if isinstance(refusal, SettingNeeded) else f"{cause}."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
