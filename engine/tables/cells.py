"""What the text of a cell means: nothing, a number, true or false, or a name."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

UNITS = "[kcmµμn]?m[²³]?|[kmµμ]?g|ml|ms|min|°[CF]?|lbs?|ft|mph|km/h|m/s|k?Hz|kWh?|USD|EUR|GBP"
MISSING = frozenset(("", "na", "nan", "-nan", "?", "n/a", "#n/a", "<na>", "null"))
BLANK = " \t\r\n\v\f\0\x1a\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
FLOAT_DIGITS = 15  # a float tells apart all numbers of this many

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "истина"), "1"),
    **dict.fromkeys(("false", "no", "falsch", "faux", "falso", "ложь"), "0"),
}
_PLAIN_FORMS = {
    **{0xFF01 + offset: 0x21 + offset for offset in range(94)},
    **dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), 0x20),
    **dict.fromkeys(map(ord, "−–"), 0x2D),
}
_BARE = re.compile(r"[+-]?\d{1,99}(?:[.,]\d{1,99})?(?:[eE][+-]?\d\d?)?", re.ASCII)
_UNIT = re.compile(rf"([+-]?)([$€£¥]) ?(.+)|(.*\d) ?([%$€£¥]|{UNITS})")
_ACCOUNTING_NEGATIVE = re.compile(r"\(([^()]+)\)|(.+)-")
_GARBLED = re.compile(r"(?i)[-+().,\d ]+|[-+]?inf(inity)?|#[A-Z/0]+[!?]")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?<!,)(?:[eE][+-]?\d+)?"
        rf"|[1-9]\d{{0,2}}([{other} '’])\d{{3}}(?:\1\d{{3}})*(?:[{mark}]\d+)?)",
        re.ASCII,
    )
    for mark, other in ((".", ","), (",", "."))
}


class NumberReadings(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. NaN where it is then no number."""

    point: float
    comma: float
    unit: str = ""  # such as %, € or kg


def trimmed(text: str) -> str:
    return text.strip(BLANK)


def normalise_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_missing(text: str) -> bool:
    return len(text) < 5 and text.lower() in MISSING


def readings(text: str) -> NumberReadings | None:
    """None if the cell is no number with either mark."""
    if len(text) > 400 or text[:1].isalpha():
        return None
    if not text.isascii():
        # Only widths and spaces are evened out: full normalisation would turn 10² into 102.
        text = text.translate(_PLAIN_FORMS)
    unit = ""
    if match := _UNIT.fullmatch(text):
        text, unit = match[4] or match[1] + match[3], match[2] or match[5]
    point, comma = _value(text, "."), _value(text, ",")
    return None if math.isnan(point) and math.isnan(comma) else NumberReadings(point, comma, unit)


@lru_cache(maxsize=2**14)  # each guess at the layout looks at the same first rows again
def is_number(text: str) -> bool:
    return not text[:1].isalpha() and (bool(_BARE.fullmatch(text)) or readings(text) is not None)


def is_word(text: str) -> bool:
    return not is_number(text) and not is_missing(text)


def is_name(text: str) -> bool:
    """A word that is not just a garbled number, such as 12..5."""
    return is_word(text) and not _GARBLED.fullmatch(text)


def may_be_negative(text: str) -> bool:
    """(2.5) and 2.5- are −2.5 in accounts, but elsewhere an estimate or a grade."""
    match = _ACCOUNTING_NEGATIVE.fullmatch(text)
    return bool(match and is_number(match[1] or match[2]))


def name_key(text: str) -> str:
    """The same for names that differ only in case, in spaces, or in how an accent is stored."""
    return "".join(unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS)).casefold().split())


def class_key(text: str, mark: DecimalMark | None = None) -> str:
    """The same again, with or without a closing full stop, and for every spelling of a number. True is 1."""
    key = name_key(text).removesuffix(".") or "."
    found = readings(text) or readings(key)
    if found is None or (len(key) > FLOAT_DIGITS and key.lstrip("-").isdecimal()):
        return _BOOLEANS.get(key, key)
    preferred, other = (found.comma, found.point) if mark == "," else (found.point, found.comma)
    return format_number(other if math.isnan(preferred) else preferred) + found.unit


def format_number(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def _value(text: str, mark: str) -> float:
    if not (match := _SPELLINGS[mark].fullmatch(text)):
        return math.nan
    value = float((text.replace(match[1], "") if match[1] else text).replace(",", "."))
    return value if math.isfinite(value) else math.nan
