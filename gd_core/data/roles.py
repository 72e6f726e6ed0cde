"""What each column is good for, and which ones to offer as target and features."""

import re
from enum import StrEnum
from itertools import combinations

import numpy as np
import pandas as pd

from gd_core.errors import DataError

SAMPLE_ROWS = 2_000  # columns are judged on evenly spaced rows, so size costs nothing
SMALL_TABLE_ROWS = 30  # up to here, 1, 2, 3… is as likely a typed feature as a row number
MOST_LEVELS = 50
MOST_SUGGESTED_LEVELS = 12
MOST_SUGGESTED_FEATURES = 30
LEAST_SHARE_OF_ROWS_KEPT = 0.7

IDENTIFIER_NAME = re.compile(
    r"(^|.* )(id|uuid|guid|zip|zipcode|postcode|phone|ssn|isbn|sku)( \d+)?|id .*"
    r"|(?!.* of )(.* )?code|pid|fips|unnamed( \d+)*"
    r"|idx|row|rowid|rownames?|nr|sno|serial|(row|serial|s|sl|sr|roll|case|"
    r"record|order|invoice|account|customer|student|phone|obs) (no|nr|num|number|names?)"
)
# These number the rows only if their values agree: an index can be a price index, NO a gas.
COUNTER_NAME = re.compile(
    r"index|no|obs|rank|instant|case|record|observation|number|num|column 1|sample|i|student"
    r"|subject|person|patient|participant|respondent|employee|customer|house|item|example|order"
)
MEASURE_NAME = re.compile(
    r"\b(size|area|sqft|weight|mass|length|distance|mileage|time|year|income|cost|value|revenue"
    r"|budget|amount|population)\b"
)
DATE_NAME = re.compile(r"(^|.* )(date|datetime|timestamp|datum|fecha)( .*|$)")
# Earlier words win: a table with both sales and profit is most likely about profit.
TARGET_WORDS = (
    "y", "target", "label", "response", "outcome", "output", "price", "saleprice", "profit",
    "sales", "revenue", "salary", "charges", "mpg", "medv", "quality", "strength", "y1",
)  # fmt: skip
# In "price per unit in USD", what is measured is the last word before these.
AFTER_THE_NOUN = re.compile(r" (per|in|of|at|for|usd|eur|gbp|inr|[km]|mpa|score|value|\d+)\b.*")
WORKING_NAME = re.compile(
    r"column \d+|(predicted|fitted)( .*)?|(.* )?(predictions?|predicted|pred|residuals?)|y ?hat|ŷ"
    r"|(sq\w*|abs\w*) (error|residual)s?|(error|residual)s? ?(2|²|sq\w*)"
)
WORKING_FORMULA = re.compile(r"(?i)[-−] ?(mean|avg|\w?bar)\W*2?$|[*×] ?y$|^\(?y ?[*×^²]|^xy$")
SIBLING_TARGET = re.compile(r"[yY]_?\d+")  # Y2 is no feature of Y1
DAY = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{4}[-/]\d{1,2}|\d{1,2}[-/]\d{4}|\d{1,2}:\d\d(:\d\d)?"
    r"|([a-z]+,? )?\d\d?(/\d\d?|\.\d\d?\.)"
    rf"|\d{{1,2}}(st|nd|rd|th|\.)?[- ]{MONTH}([-, ]+\d{{2,4}})?|([a-z]+, )?{MONTH}[- ]\d{{1,4}}"
    r"(st|nd|rd|th)?(,? \d{4})?|\d{4}[- ]?[qmw]\d\d?)([T ,.].*)?",
    re.IGNORECASE,
)


class Role(StrEnum):
    number = "number"
    category = "category"
    identifier = "identifier"
    date = "date"
    text = "text"
    constant = "constant"
    empty = "empty"


def column_roles(frame: pd.DataFrame) -> dict[str, Role]:
    roles = {name: _role(str(name), frame[name]) for name in frame.columns}
    numbers = [name for name, role in roles.items() if role is Role.number]
    # A count 1, 2, 3… beside a single other column is the feature, however long it is.
    counters = [name for name in numbers if _is_row_number(str(name), frame[name])]
    counters += _serial_numbers(frame, [name for name in numbers if name not in counters])
    for name in counters[: max(0, len(numbers) - 2)]:
        roles[name] = Role.identifier
    return roles


def suggest_columns(
    frame: pd.DataFrame, roles: dict[str, Role] | None = None
) -> tuple[str, list[str]]:
    """A target and features that make a sensible first model, in the table's order."""
    roles = roles or column_roles(frame)
    numbers = [name for name, role in roles.items() if role is Role.number]
    if not numbers:
        raise DataError(f"No column can be the target: it needs numbers that vary. {_why(roles)}")
    sample = frame.iloc[_sample_rows(len(frame))]
    working = _working_columns(numbers, sample)
    if len(own := [name for name in numbers if name not in working]) > 1:
        numbers, roles = own, {name: role for name, role in roles.items() if name not in working}
    present = {name: _present(sample[name]) for name in frame.columns}
    fullest = max(present[name].mean() for name in numbers)
    target = _target([name for name in numbers if present[name].mean() >= fullest / 2], sample)
    categories = [name for name, role in roles.items() if role is Role.category]
    candidates = [name for name in numbers if name != target]
    if SIBLING_TARGET.fullmatch(str(target)):
        candidates = [n for n in candidates if not SIBLING_TARGET.fullmatch(str(n))] or candidates
    # Indicators are offered only while there are rows enough to tell the levels apart.
    spare_rows = int(present[target].sum()) - len(candidates) - 1
    for name in categories:
        indicators = sample[name].nunique() - 1
        if indicators < min(MOST_SUGGESTED_LEVELS, spare_rows):
            candidates.append(name)
            spare_rows -= indicators
    features = _dense_columns(candidates or categories[:1], present, present[target])
    if not features:
        raise DataError(f"The table has no usable feature to predict {target} from. {_why(roles)}")
    return target, [name for name in frame.columns if name in features]


def question_columns(frame: pd.DataFrame, roles: dict[str, Role]) -> tuple[str, list[str]]:
    """As `suggest_columns`, for a table typed from a question: a constant counts as a number."""
    numeric = frame.select_dtypes("number").columns
    constants = [name for name in numeric if roles[name] is Role.constant]
    return suggest_columns(frame, roles | dict.fromkeys(constants, Role.number))


def _sample_rows(rows: int) -> np.ndarray:
    """Not a fixed stride, which could fall in step with a repeating column."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_ROWS), replace=False))


def _present(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return np.asarray(np.isfinite(column.to_numpy(dtype=float, na_value=np.nan)))
    return column.notna().to_numpy()


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=I[Dd]\b|Code\b)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _role(name: str, column: pd.Series) -> Role:
    if column.dtype == object and not all(map(pd.api.types.is_hashable, column)):
        return Role.text  # lists or records
    values = column.iloc[_sample_rows(len(column))]
    values = values[_present(values)]
    if values.nunique() < 2:  # only the whole column can show that nothing varies
        values = column[_present(column)]
        if values.empty:
            return Role.empty
        if (values == values.iloc[0]).all():
            return Role.constant
        values = values.iloc[_sample_rows(len(values))]
    if pd.api.types.is_datetime64_any_dtype(column):
        return Role.date
    if pd.api.types.is_numeric_dtype(column):
        return _number_role(name, values.to_numpy(dtype=float))
    is_set = isinstance(column.dtype, pd.CategoricalDtype) and not values.is_unique
    return _text_role(name, values.astype(str), is_set)


def _number_role(name: str, values: np.ndarray) -> Role:
    whole = bool((values == np.round(values)).all())
    if whole and (name.strip() == "#" or IDENTIFIER_NAME.fullmatch(_words(name))):
        return Role.identifier
    is_clock = whole and values.min() > max(1e9, 50 * np.ptp(values))  # seconds since 1970
    are_days = whole and all(DAY.fullmatch(f"{value:.0f}") for value in values[:50])
    is_named = DATE_NAME.fullmatch(_words(name)) and values.min() > 1_000
    return Role.date if is_clock or are_days or is_named else Role.number


def _text_role(name: str, values: pd.Series, is_set_as_category: bool) -> Role:
    first = values.iloc[:50]
    if sum(bool(DATE.fullmatch(value)) for value in first) >= 0.8 * len(first):
        return Role.date
    if IDENTIFIER_NAME.fullmatch(_words(name)):
        return Role.identifier
    levels = values.nunique()
    repeats = is_set_as_category or levels <= len(values) / 2 or levels < min(len(values), 6)
    if levels <= MOST_LEVELS and repeats and first.str.len().mean() <= 40:
        return Role.category
    is_code = levels == len(values) and not first.str.contains(" ").any()
    return Role.identifier if is_code else Role.text


def _is_row_number(name: str, column: pd.Series) -> bool:
    is_named = bool(COUNTER_NAME.fullmatch(_words(name)))
    if _words(name) in TARGET_WORDS or (not is_named and len(column) <= SMALL_TABLE_ROWS):
        return False
    values = column.iloc[:SAMPLE_ROWS].to_numpy(dtype=float, na_value=np.nan)
    if not (np.isfinite(values).all() and (values == np.round(values)).all()):
        return False
    if not is_named:
        return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    # The table may be sorted by something else, or have had rows taken out.
    is_dense = np.ptp(values) < 2 * len(column) or _words(name) == "column 1"
    return len(np.unique(values)) == len(values) and (is_dense or len(column) > SMALL_TABLE_ROWS)


def _serial_numbers(frame: pd.DataFrame, numbers: list[str]) -> list[str]:
    """Codes and counts. Unlike a sorted measurement, they are unrelated to the other columns."""
    sample = frame.iloc[_sample_rows(len(frame))]
    suspects = [name for name in numbers if _looks_serial(str(name), sample[name], len(frame))]
    others = [name for name in numbers if name not in suspects][-max(1, len(sample) // 4) :][-30:]
    if not (suspects and others):
        return []
    values = sample[others + suspects].to_numpy(dtype=float, na_value=np.nan)
    ranks = pd.DataFrame(values).rank().fillna(len(values) / 2).to_numpy()
    known, asked = np.hsplit(ranks - ranks.mean(axis=0), [len(others)])
    fitted = known @ np.linalg.lstsq(known, asked)[0]
    signal = (fitted**2).sum(axis=0) / len(others)
    noise = ((asked - fitted) ** 2).sum(axis=0) / (len(values) - len(others) - 1)
    return [name for name, is_told in zip(suspects, signal > 4 * noise, strict=True) if not is_told]


def _looks_serial(name: str, column: pd.Series, rows: int) -> bool:
    """Distinct whole numbers: a count with gaps, or codes of one length that rise or are long."""
    values = column.to_numpy(dtype=float, na_value=np.nan)
    if len(values) < 10 or not (np.isfinite(values) & (values == np.round(values))).all():
        return False
    if MEASURE_NAME.search(_words(name)) or set(_words(name).split()) & set(TARGET_WORDS):
        return False
    low, high, rises = values.min(), values.max(), bool((np.diff(values) > 0).all())
    if rises and rows > SMALL_TABLE_ROWS and low >= 0 and high < 1.5 * rows:
        return True
    is_code = len(f"{low:.0f}") == len(f"{high:.0f}") and (values % 5).any() and column.is_unique
    is_serial = rises and low >= 1_000 and not 1800 < low < high < 2100
    return bool(is_code and (low >= 1e7 or is_serial))


def _working_columns(numbers: list[str], sample: pd.DataFrame) -> set[str]:
    """A sheet's own calculations: unnamed columns, predictions, and errors that centre on zero."""
    working = {name for name in sample.columns if WORKING_NAME.fullmatch(_words(str(name)))}
    working |= {name for name in numbers if WORKING_FORMULA.search(str(name))}
    rows = sample[numbers[-7:]].astype(float).dropna()
    last = {name: rows[name].to_numpy() for name in numbers[-7:] if len(rows) > 2}
    with np.errstate(all="ignore"):
        for actual, predicted, error in combinations(last, 3):
            gap, spread = last[actual] - last[predicted], last[error].std()
            is_small = abs(gap.mean()) < gap.std() / 2 < last[actual].std() / 2
            is_small = is_small or predicted in working
            if is_small and abs(abs(gap) - abs(last[error])).max() < spread / 20:
                working |= {error} | (set() if actual in working else {predicted})
    return working


def _target(numbers: list[str], sample: pd.DataFrame) -> str:
    # A flag is the target only if it is called y, or if nothing was measured.
    flags = [n for n in numbers if sample[n].dropna().isin([0, 1]).all() and str(n).lower() != "y"]
    numbers = [name for name in numbers if name not in flags] or numbers
    words = {name: _words(re.sub(r"\B(?=[A-Z][a-z])", " ", str(name))) for name in numbers}
    plain = {name: re.sub(r"\B(?=[A-Z][a-z])| *[(\[].*", " ", str(name)) for name in numbers}
    nouns = {name: AFTER_THE_NOUN.sub("", _words(plain[name])).split(" ")[-1] for name in numbers}
    for said, wanted in ((words, TARGET_WORDS), (nouns, (*TARGET_WORDS[1:], "score"))):
        if named := [name for word in wanted for name in numbers[::-1] if said[name] == word]:
            return named[0]
    measured = [name for name in numbers if words[name] not in ("year", "month", "day")]
    first, last = (measured or numbers)[0], (measured or numbers)[-1]
    # A table that ends in codes and then labels has its outcome at the front.
    is_code = len(sample) > SMALL_TABLE_ROWS and sample[last].nunique() <= 3
    return first if is_code and last != sample.columns[-1] else last


def _dense_columns(names: list[str], present: dict[str, np.ndarray], rows: np.ndarray) -> list[str]:
    """Take the fullest columns first, for as long as most of the target's rows stay complete."""
    least = LEAST_SHARE_OF_ROWS_KEPT * rows.sum()
    chosen: list[str] = []
    for name in sorted(names, key=lambda name: -int((present[name] & rows).sum())):
        remaining = rows & present[name]
        if remaining.sum() >= (least if chosen else min(2, len(rows))):
            chosen.append(name)
            rows = remaining
    return chosen[:MOST_SUGGESTED_FEATURES]


def _why(roles: dict[str, Role]) -> str:
    described = {"category": "categories", "text": "free text", "constant": "one value only"}
    described["empty"] = "nothing"
    parts = [f"{n} holds {described.get(role, f'{role}s')}" for n, role in list(roles.items())[:6]]
    return f"Column {'; '.join(parts)}." if parts else "It has no columns."
