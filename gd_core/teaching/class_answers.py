"""A table of a class's answers, marked against its set.

Each student has another question. So a column that equals the same place of the key for several
of them is that answer, whatever its header says.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from typing import Literal, NamedTuple

import dateparser
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import gammainc

from gd_core.errors import DataError
from gd_core.teaching.checking.claims import written_as
from gd_core.teaching.marking import Mark, mark, split_numbers
from gd_core.teaching.questions import ITERATIONS, Question, name_key

NAME, CODE = "Name", "Question"
Rows = list[list[str]]
Answer = tuple[int, int]  # an iteration and a coefficient
_CODE = re.compile(r"V\d+-[A-Z]{5}", re.IGNORECASE)
_DATE_AND_TIME = re.compile(r"(?=.{12,60}$).*\d\D+\d.*\D\d\d?:\d\d.*")
_ROWS_COMPARED, _COLUMNS_COMPARED = 200, 300
_FOR_A_COLUMN, _FOR_THE_SET = 1.5, 7  # digits of evidence: 3 is a chance of one in a thousand


class Field(NamedTuple):
    """One of the `size` numbers in each cell of a column."""

    column: int
    place: int
    size: int
    header: str


@dataclass(frozen=True)
class Marked:
    mark: Mark | None  # None if nothing could be marked
    remark: str = ""


class Answers:
    """`rows` include any header. `found` has the field of each answer that the values settle."""

    def __init__(self, questions: Mapping[str, Question], rows: Rows) -> None:
        self.questions, listed_as = questions, _list_of(questions)
        rows = [[cell.strip().lstrip("'") for cell in row] for row in rows]
        codes = [next(filter(_CODE.fullmatch, row), "").upper() for row in rows]
        owners = {question.code: name for name, question in questions.items()} if any(codes) else {}
        names = _names(rows, listed_as)
        students = [listed_as(one) or owners.get(codes[j]) for j, one in enumerate(names)]
        known = [j for j, student in enumerate(students) if student]
        if not known:
            raise DataError("No name or question code in it is on the class list.")
        self._rows = [(str(students[j]), codes[j], rows[j]) for j in known]
        self.width = next(iter(questions.values())).problem.n_parameters
        self.wanted = list(product(range(1, ITERATIONS + 1), range(self.width)))
        top = max(range(min(known[0], 20)), key=lambda j: sum(map(bool, rows[j])), default=-1)
        self.strangers = [
            names[j] for j in range(top + 1, len(rows)) if names[j] and not students[j]
        ]
        header = rows[top] if top >= 0 else [""] * len(rows[0])
        self.fields, self.found = self._find(header, owners.keys() & codes)

    def _find(self, header: list[str], codes: set[str]) -> tuple[list[Field], dict[Answer, Field]]:
        names, _, rows = zip(*self._rows[:_ROWS_COMPARED], strict=True)
        keys = np.array([[s.next_beta for s in self.questions[name].steps] for name in names])
        keys, lead = keys.reshape(len(names), -1), not self.questions[names[0]].problem.intercept
        fields, hits, by_chance, is_named = [], [], [], []
        for j, said in enumerate(header[:_COLUMNS_COMPARED]):
            ways = [[_numbers(row[j], n) for row in rows] for n in (1, self.width, keys.shape[1])]
            values = np.array(max(ways, key=lambda way: np.isfinite(np.array(way)[:, 0]).sum()))
            digits = [*map(int, re.findall(r"\d{1,3}", name_key(said[:300])))][-2:]
            for place, own in enumerate(values.T if np.isfinite(values).any() else ()):
                fields.append(Field(j, place, count := values.shape[1], said))
                fits = abs(own[:, None, None] - keys) <= 0.0101  # each cell with each student's key
                hits.append(right := fits.trace())
                others = (fits.sum(axis=(0, 1)) - right) / max(len(keys) - 1, 1)
                by_chance.append(np.maximum(others, 0.02 * np.isfinite(own).sum()))
                is_named.append(
                    [
                        digits == [k + lead, t] if count == 1 else (digits, place) == ([t], k)
                        for t, k in self.wanted
                    ]
                )
        if not fields:
            return [], {}
        counts, expected = np.array(hits), np.array(by_chance)
        evidence = _surprise(counts, expected) + _FOR_A_COLUMN * np.array(is_named)
        best = linear_sum_assignment(evidence, maximize=True)
        if not codes and _surprise(counts[best].sum(), expected[best].sum()) < _FOR_THE_SET:
            return fields, {}
        pairs = (pair for pair in zip(*best, strict=True) if evidence[pair] >= _FOR_A_COLUMN)
        return fields, {self.wanted[answer]: fields[field] for field, answer in pairs}

    def marks(
        self, fields: Mapping[Answer, Field], progress: Callable[[float], None]
    ) -> dict[str, Marked]:
        """An answer that has no field was not asked for."""
        handed_in: dict[str, list[tuple[str, list[str]]]] = {name: [] for name in self.questions}
        for name, code, row in self._rows:
            # A blank, a dash and "absent" are alike: they hold no digit.
            if any(re.search(r"\d", row[field.column]) for field in fields.values()):
                handed_in[name].append((code, row))
        marks, absent = {}, "No answer under this name." if self.strangers else "No answer."
        for done, (name, question) in enumerate(self.questions.items()):
            own = handed_in[name]
            marks[name] = _marked(question, own, fields) if own else Marked(None, absent)
            progress(done / len(self.questions))
        return marks


def _numbers(cell: str, count: int) -> list[float]:
    try:
        return [written_as(text).value for text in split_numbers(cell[:300], count)]
    except DataError:
        return [np.nan] * count


def _surprise(count: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """How seldom chance would give so many, in digits, by Poisson's distribution."""
    tail = gammainc(np.maximum(count, 1e-9), expected)
    return np.asarray(-np.log10(np.maximum(tail, 1e-300)) + 1e-3 * count)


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


def _names(rows: Rows, listed_as: Callable[[str], str | None]) -> list[str]:
    """From the column, or the two such as first and last name, that names most of the class."""
    places = range(min(len(rows[0]), 60))

    def joined(at: tuple[int, ...], most: int | None = None) -> list[str]:
        return [" ".join(row[j][:200] for j in at).strip() for row in rows[:most]]

    def found(at: tuple[int, ...]) -> tuple[int, int]:
        """The order in which most names are exact tells Li Wei from Wei Li."""
        pairs = {(listed_as(name), name) for name in joined(at, 2000)}
        return len({own for own, _ in pairs if own}), sum(own == name for own, name in pairs)

    best = max([*permutations(places, 1), *permutations(places[:8], 2)], key=found)
    return joined(best) if found(best)[0] else [""] * len(rows)


def _marked(
    question: Question, handed_in: list[tuple[str, list[str]]], fields: Mapping[Answer, Field]
) -> Marked:
    latest, which = _latest([row for _, row in handed_in])
    code, row = handed_in[latest]
    if code not in ("", question.code):
        return Marked(None, "Not marked: its question code is not this student's.")
    attempt = {(t, "next_beta"): [""] * question.problem.n_parameters for t, _ in fields}
    try:
        for (t, j), (column, place, count, _) in fields.items():
            if re.search(r"\d", row[column]):
                attempt[t, "next_beta"][j] = split_numbers(row[column][:300], count)[place]
    except DataError as error:
        return Marked(None, f"Not marked: {error} {which}".strip())
    found = mark(question, attempt, gives_benefit=True)
    if found.is_turned:
        return Marked(None, "Not marked: right only if the intercept was meant to be last.")
    remarks = {
        which: True,
        "Some cells hold no number.": not all(map(all, attempt.values())),
        "Digits are missing: a mark needs two decimals.": found.lacks_digits,
    }
    return Marked(found, " ".join(remark for remark, holds in remarks.items() if holds).strip())


def _latest(rows: Rows) -> tuple[int, str]:
    """Which of a student's rows counts: by a column of times, or else the lowest."""
    for cells in reversed([*zip(*rows, strict=True)]):  # a form has the end after the start
        if len(set(cells)) > 1 and all(map(_DATE_AND_TIME.fullmatch, cells)):
            ways = [[_time(cell, order) for cell in cells] for order in ("DMY", "MDY")]
            if np.isfinite(times := min(ways, key=np.ptp)).all():  # 1/10 follows 30/9
                return int(np.argmax(times)), f"The latest of {len(rows)} submissions was marked."
    which = f"The last of {len(rows)} rows with this name was marked." if rows[1:] else ""
    return len(rows) - 1, which


def _time(cell: str, order: Literal["DMY", "MDY"]) -> float:
    found = dateparser.parse(cell, settings={"DATE_ORDER": order})
    return found.timestamp() if found else np.nan
