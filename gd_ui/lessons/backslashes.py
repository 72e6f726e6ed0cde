r"""TeX typed between TOML's double quotes, where \beta is read as a backspace and then “eta”."""

import re

_LETTER_OF = {"\b": "b", "\f": "f", "\t": "t", "\n": "n", "\r": "r"}
_NO_ESCAPE = re.compile(r'(\\(?:[btnfr"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[ \t]*\r?\n))|\\')
# A tab or a new line may be meant, so only the rest of a command gives those away.
_SURE = (
    r"[\x08\f](?=[A-Za-z])|\r(?=[A-Za-z])"
    r"|\t(?=(?:heta|imes|ilde|frac|binom|anh|herefore|riangle[a-z]*|hinspace"
    r"|ext(?:bf|it|rm|sf|tt|style|color|normal)?)(?![A-Za-z]))"
    r"|\n(?=(?:abla|eq|ot|otin|onumber|olimits|ewline|ormalsize|earrow|leq|geq)(?![A-Za-z]))"
)
_AFTER_A_TAB = r"\t(?=(?:au|an|ag|o|op|t|iny)(?![A-Za-z]))"
_AFTER_A_LINE = r"\n(?=(?:u|e|eg|i)(?![A-Za-z]))"
_IN_A_FORMULA = re.compile(f"{_SURE}|{_AFTER_A_TAB}|{_AFTER_A_LINE}")
# A line of words may begin with “e” or “u”, so these must stand where none would end: “rate \nu”.
_IN_WORDS = re.compile(rf"{_SURE}|{_AFTER_A_TAB}|(?:^|(?<=[ $({{=])){_AFTER_A_LINE}")


def doubled(string: str) -> str:
    r"""A string as it is in the file, mended where TOML would refuse it, as at \alpha."""
    if not string.startswith('"'):
        return string
    return _NO_ESCAPE.sub(lambda found: found[1] or "\\\\", string)


def has_lost_one(table: str) -> bool:
    """A table is never mended, since a tab before a column's name is just as likely."""
    return bool(re.search(_SURE, table))


def restored(text: str, is_formula: bool = False) -> str:
    """A value that has been read, with the commands as they were typed."""
    lost = _IN_A_FORMULA if is_formula else _IN_WORDS
    mended = lost.sub(lambda found: "\\" + _LETTER_OF[found[0]], text)
    if is_formula and "\begin" in text:  # the \\ that ends each row has lost one as well
        return re.sub(r"(?<!\\)\\(?= )", r"\\\\", mended)
    return mended
