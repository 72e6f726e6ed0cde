"""A table of a class's answers, marked against its set.

The names and the questions' codes are found by their values, and the answers by their headers.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

from gd_core.errors import DataError
from gd_core.phrases import listed, quoted
from gd_core.teaching.marking import Mark, mark, split_numbers
from gd_core.teaching.questions import ITERATIONS, Question, name_key

NAME, CODE = "Name", "Question"
Rows = list[list[str]]
Columns = dict[tuple[int, int | None], int]  # by iteration and coefficient; None for all of them
_CODE = re.compile(r"V\d+-[A-Z]{5}", re.IGNORECASE)
_ITERATION = re.compile(
    r"\b(?:after|iter\w*?|step|update|epoch)\W{0,3}(?:iter\w*|step|update)?\W{0,3}(\d|one|two)\b"
    r"|\b(first|1st|second|2nd) (?:iter|step|update)|[(\[](\d)[)\]]"
)
_ORDINALS = {"one": 1, "first": 1, "1st": 1, "two": 2, "second": 2, "2nd": 2}
_COEFFICIENT = re.compile(r"\b(?:beta|theta|[βθwb]) ?(\d)\b|\b(intercept|b)\b|\b(slope|w)\b")
_NO_ANSWER = re.compile(r"^points\b|\b(feedback|score|cost|errors?)\b|\bgradient\b(?! descent)")


@dataclass(frozen=True)
class Marked:
    mark: Mark | None  # None if nothing could be marked
    remark: str = ""


def mark_class(
    questions: Mapping[str, Question], rows: Rows, progress: Callable[[float], None]
) -> tuple[dict[str, Marked], list[str]]:
    """Each student's mark, and the names that are not on the list. `rows` include the header."""
    rows = [[cell.strip().lstrip("'") for cell in row] for row in rows]
    listed_as = _list_of(questions)
    names, named_in = _names(rows, listed_as)
    first = next(j for j, name in enumerate(names) if listed_as(name))
    header, columns = _answer_columns(rows, first, named_in, next(iter(questions.values())))
    handed_in: dict[str, set[tuple[str, ...]]] = {name: set() for name in questions}
    strangers = []
    for name, row in list(zip(names, rows, strict=True))[header + 1 :]:
        # A blank, a dash and "absent" are alike: they hold no digit.
        cells = [row[j] if re.search(r"\d", row[j]) else "" for j in columns.values()]
        if not (student := listed_as(name)):
            strangers += [name] if name else []
        elif any(cells):
            code = next(filter(_CODE.fullmatch, row), "").upper()
            handed_in[student].add((code, *cells))
    marks = {}
    for done, (name, question) in enumerate(questions.items()):
        marks[name] = _marked(question, handed_in[name], columns)
        progress(done / len(questions))
    return marks, strangers


def _list_of(names: Iterable[str]) -> Callable[[str], str | None]:
    """Finds a name on the list: as it is, or spelt loosely if that fits only one."""
    own = {name_key(name): name for name in names}
    alike: dict[str, list[str]] = {}
    for key, name in own.items():
        alike.setdefault(_loosely(key), []).append(name)
    unique = {key: found[0] for key, found in alike.items() if key and len(found) == 1}
    return cache(lambda name: own.get(name_key(name)) or unique.get(_loosely(name_key(name))))


def _loosely(key: str) -> str:
    """Without accents, punctuation, the order of words, or the zeros that a spreadsheet drops."""
    bare = re.sub(r"[\u0300-\u036f'’‘`]", "", unicodedata.normalize("NFKD", key))
    return " ".join(sorted(word.lstrip("0") or "0" for word in re.findall(r"\w+", bare)))


def _names(rows: Rows, listed_as: Callable[[str], str | None]) -> tuple[list[str], tuple[int, ...]]:
    """From the column, or the two such as first and last name, that names most of the class."""
    places = range(min(len(rows[0]), 60))
    ways = [*combinations(places, 1), *combinations(places[:8], 2)]

    def joined(at: tuple[int, ...], most: int | None = None) -> list[str]:
        return [" ".join(row[j][:200] for j in at).strip() for row in rows[:most]]

    counts = [len(set(map(listed_as, joined(way, 2000))) - {None}) for way in ways]
    if not max(counts):
        raise DataError("No name in it is on the class list.")
    best = ways[counts.index(max(counts))]
    return joined(best), best


def _answer_columns(
    rows: Rows, first: int, named_in: tuple[int, ...], question: Question
) -> tuple[int, Columns]:
    """The header's row, and where each answer is."""
    width, lead = question.problem.n_parameters, not question.problem.intercept
    wanted = list(product(range(1, ITERATIONS + 1), range(width)))
    headers = [[_meaning(cell, lead) for cell in row] for row in rows[: min(first, 20)]]
    header = max(range(len(headers)), key=lambda j: sum(map(bool, headers[j])), default=-1)
    found: Columns = {}
    for j, said in enumerate(headers[header] if headers else ()):
        if said and found.setdefault(said, j) != j and said[1] is not None:
            both = listed(quoted(rows[header][place]) for place in (found[said], j))
            raise DataError(f"The columns {both} ask for the same answer. Delete one.")
    columns = {
        key: j
        for key, j in found.items()
        if key in wanted or (key[1] is None and headers[header].count(key) == 1)
    }
    if all((t, j) in columns or (t, None) in columns for t, j in wanted):
        return header, columns
    # Without such headers, the order of the columns will do if nothing else could be an answer.
    numeric = [
        j
        for j in range(max(named_in) + 1, len(rows[0]))
        if any(re.fullmatch(r"[-+−]?[\d.,/]+", row[j]) for row in rows[first:])
    ]
    if any(j is not None for _, j in found) or len(numeric) != len(wanted):
        raise DataError(
            f"Its headers do not say which columns hold the {width} coefficients after each "
            "iteration. Head them as the blank table does, such as “β₁ after 2”."
        )
    return min(first - 1, 0), dict(zip(wanted, numeric, strict=True))


def _meaning(header: str, lead: int) -> tuple[int, int | None] | None:
    """The iteration and the coefficient that a header names."""
    words = name_key(header[:300].replace("_", " "))
    if _NO_ANSWER.search(words) or not (when := _ITERATION.search(words)):
        return None
    said = next(filter(None, when.groups()))
    named = {
        (int(digit) if digit else 0 if intercept else 1) - lead
        for digit, intercept, _ in _COEFFICIENT.findall(words)
    }
    return _ORDINALS.get(said) or int(said), named.pop() if len(named) == 1 else None


def _marked(question: Question, handed_in: set[tuple[str, ...]], columns: Columns) -> Marked:
    if not handed_in:
        return Marked(None, "No answer.")
    if len(handed_in) > 1:
        return Marked(None, "Not marked: there are different answers under this name.")
    ((code, *cells),) = handed_in
    if code not in ("", question.code):
        return Marked(
            None,
            "Not marked: the answer is to another question. Use the set name, method and "
            "conventions that the sheet was made with.",
        )
    given, width = dict(zip(columns, cells, strict=True)), question.problem.n_parameters
    try:
        attempt = {
            (t, "next_beta"): split_numbers(given[t, None], width)
            if (t, 0) not in given and given[t, None]
            else [given.get((t, j), "") for j in range(width)]
            for t in range(1, ITERATIONS + 1)
        }
        is_whole = all(map(all, attempt.values()))
        return Marked(mark(question, attempt), "" if is_whole else "Some cells hold no number.")
    except DataError as error:
        return Marked(None, f"Not marked: {error}")
