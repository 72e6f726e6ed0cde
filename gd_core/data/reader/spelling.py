"""What one cell says: a number as people write it, a missing marker or a word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# These mean "missing" in any column, the others only among numbers: None can be a category.
MISSING_ANYWHERE = frozenset(
    {"na", "n/a", "n.a.", "n.a", "nan", "<na>", "null", "?", "\\n", "#n/a", "#na", "#div/0!"}
    | {"#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!"}
)
MISSING_AMONG_NUMBERS = MISSING_ANYWHERE | (
    {"-", "--", "---", "–", "—", "−", ".", "..", "...", "…", ":", "*", "??", "none", "nil"}
    | {"missing", "unknown", "n.d.", "nd", "n/d", "k.a.", "-nan", "(blank)", "$-", "$ -"}
)

CURRENCY = (
    r"(?:(?:US|R|A|C|CA|AU|NZ|HK)?\$|[€£¥₹₩₽₺₪₫฿₦₱¢]|Rs\.?|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|CHF|INR|JPY|CNY|CAD|AUD|SEK|NOK|DKK|PLN|BRL)"
)
SIMPLE = re.compile(r"-?\d+(\.\d*)?", re.ASCII)
DECORATED = re.compile(
    rf"(?P<before>[-+]?) ?(?:(?:{CURRENCY}|%) ?)?(?P<open>\(?)(?P<sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.])?)(?P<exponent>[eED][-+]\d+|[eE]\d+)?"
    rf"(?P<after>-?)(?P<close>\)?)(?: ?(?:{CURRENCY}|[%‰°]))?",
    re.ASCII,
)
UNIT = r"[^\W\d_°][^\d\s]{0,11}[23]?(?: [a-z]{1,6}\.?)?|°[CF]"
WITH_UNIT = re.compile(rf"(.*\d) ?({UNIT})")
LOOK_ALIKES = str.maketrans({"−": "-", "–": "-", "‐": "-", "’": "'", "\u200b": "", "\u200e": ""})
FLAGS = "*†‡#"  # these mark a value as estimated, or point to a footnote
INFINITIES = frozenset({"inf", "infinity", "∞"})


def _digits_pattern(decimal: str, group: str) -> re.Pattern[str]:
    # Groups are of three digits, or of two and a last three as in India.
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+{group}\d{{3}}"
    return re.compile(rf"({whole})(?:[{decimal}](\d*))?")


DIGITS = {".": _digits_pattern(".", ","), ",": _digits_pattern(",", r"\.")}
OTHER_MARK = {".": ",", ",": "."}


def read_number(text: str, decimal: str) -> float | None:
    """The value of "$1,200.50", "(3)", "7,5 %" and their like, or None."""
    if decimal == "." and SIMPLE.fullmatch(text):
        return float(text)
    if not text.isascii():
        if any(unicodedata.category(sign) == "No" for sign in text):
            return None  # 10² and 1½ would be flattened to other numbers
        text = unicodedata.normalize("NFKC", text).translate(LOOK_ALIKES)
    text = text.rstrip(FLAGS).strip(" \t'")
    if text.startswith("(") and text.endswith(")") and not text[1:2].isdigit():
        text = f"-{text[1:-1]}"  # accountants' ($5)
    parts = DECORATED.fullmatch(text)
    if parts is None:
        if text.lstrip("+-").lower() in INFINITIES:
            return float("-inf" if text[0] == "-" else "inf")
        return None
    digits = DIGITS[decimal].fullmatch(parts["digits"])
    signs = parts["before"] + parts["open"] + parts["sign"] + parts["after"]
    if digits is None or len(signs) > 1 or bool(parts["open"]) != bool(parts["close"]):
        return None
    whole = re.sub(r"\D", "", digits[1])
    exponent = (parts["exponent"] or "e0")[1:]
    value = float(f"{whole}.{digits[2] or 0}e{exponent}")
    return -value if signs in ("-", "(") else value


def is_number(text: str) -> bool:
    return read_number(text, ".") is not None or read_number(text, ",") is not None


def is_word(text: str) -> bool:
    return bool(text) and text.lower() not in MISSING_AMONG_NUMBERS and not is_number(text)


def is_quantity(text: str) -> bool:
    """A number, with or without a unit after it."""
    return is_number(text) or bool((parts := WITH_UNIT.fullmatch(text)) and is_number(parts[1]))


def decimal_votes(cells: Iterable[str]) -> tuple[Counter[str], str | None]:
    """Count the cells that fit one decimal mark only, and find one like 1,234 that fits both."""
    votes: Counter[str] = Counter()
    ambiguous = None
    for cell in cells:
        with_point, with_comma = read_number(cell, "."), read_number(cell, ",")
        if (with_point is None) != (with_comma is None):
            votes["," if with_point is None else "."] += 1
        elif with_point != with_comma:
            ambiguous = ambiguous or cell
    return votes, ambiguous
