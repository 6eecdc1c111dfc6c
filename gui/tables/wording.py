"""What the preview says."""

from shatterlab.engine.scene import Refusal
from shatterlab.engine.tables import choices
from shatterlab.engine.tables.grid import Question
from shatterlab.engine.tables.points import BadCell
from shatterlab.engine.tables.preview import Preview
from shatterlab.engine.tables.table import name_of
from shatterlab.engine.text import words

_REMEDIES = {
    "label": "Choose the label.",
    "positive": "Tick the values that count as positive.",
    "features": "Change the ticks under Features.",
    "header": "Choose the header above the table.",
    "decimal": "Choose the decimal mark above the table.",
}


def outcome(preview: Preview, holdout: float) -> str:
    if not (preview.ready and (examples := preview.examples)):
        return _problem(preview)
    rows, positive = len(examples.positive), int(examples.positive.sum())
    features = words.count(examples.values.shape[1], "feature")
    lines = [f"{words.count(rows, 'row')} with {features}: {positive:,} positive and {rows - positive:,} negative."]
    lines += examples.notes
    if test := preview.test_examples:
        lines.append(f"Test data, {test.name}: {' '.join(test.notes)}")
    elif holdout:
        lines.append(f"A random {words.percent(holdout)} of the rows is kept back for testing.")
    return "\n".join(lines)


def _problem(preview: Preview) -> str:
    """What has to be settled before the table can be used."""
    if preview.problem:
        asks_label = isinstance(preview.problem, Question) and preview.problem.setting == "label"
        listed = list(preview.candidates)[:12] if asks_label else []
        candidates = (_capital(choices.describe(preview.table, index)) + "." for index in listed)
        return "\n".join([_with_remedy(preview.problem, ""), *candidates])
    if preview.test_problem and preview.request.test:
        return _with_remedy(preview.test_problem, name_of(preview.request.test.content))
    return ""


def _with_remedy(refusal: Refusal, file: str) -> str:
    cause = str(refusal)
    if file or cause.startswith(("has ", "is ")):
        cause = f"{file}: {cause}" if file else f"The table {cause}"
    else:
        cause = _capital(cause)
    if isinstance(refusal, BadCell) and refusal.setting == "features":
        return f"{cause}.\nUntick that column, or correct the cell and open the table again."
    return f"{cause}.\n{_REMEDIES[refusal.setting]}" if isinstance(refusal, Question) else f"{cause}."


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
