"""Questions that can be done by hand, each made from a key.

Printed sheets and links depend on these draws. Version 1 must never change: add a version 2.
"""

import hashlib
import itertools
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
import pandas as pd

from gd_core.errors import DataError
from gd_core.lazy import lazy
from gd_core.methods import Batch, Method, make_method
from gd_core.problem.problem import Problem
from gd_core.problem.spec import ProblemSpec
from gd_core.running.plan import Plan
from gd_core.teaching.worked import WorkedStep, on_paper, worked_steps

VERSION = 1
ITERATIONS = 2
# The rows and features of Practice's first levels, each of one iteration. The last has two.
WARM_UPS = (2, 1), (3, 2), (4, 3)
TOP_LEVEL = len(WARM_UPS) + 1
MOST_STUDENTS, LONGEST_NAME = 1_000, 100
_ALPHAS = ("0.1", "0.05", "0.02", "0.01", "0.005", "0.002")


@dataclass(frozen=True)
class Course:
    """The conventions under which questions are set."""

    cost: str = "half-mse"
    intercept: bool = True
    method: Method = field(default_factory=Batch)


@dataclass(frozen=True)
class Question:
    rows: tuple[tuple[int, ...], ...]  # the target last
    spec: ProblemSpec
    plan: Plan
    iterations: int = ITERATIONS

    @lazy
    def problem(self) -> Problem:
        columns = [*self.spec.features, self.spec.target]
        return self.spec.build(pd.DataFrame(self.rows, columns=columns))

    @lazy
    def steps(self) -> list[WorkedStep]:
        return list(itertools.islice(worked_steps(self.plan, self.problem), self.iterations))

    @property
    def code(self) -> str:
        """Tells which question an answer is to. Letters, which no spreadsheet alters."""
        plan = self.plan
        method, options = plan.method.name, list(plan.method.options.values())
        digest = _Draws(self.rows, plan.start, plan.alpha, self.spec.cost, method, options)
        return f"V{VERSION}-" + "".join(chr(ord("A") + digest.up_to(0, 25)) for _ in range(5))


@lru_cache(maxsize=256)  # a class works on the same few, and each keeps its worked steps
def practice_question(number: int, course: Course, level: int = TOP_LEVEL) -> Question:
    if level < TOP_LEVEL:
        question = _question(_Draws("level", level, number), *WARM_UPS[level - 1], course)
        return replace(question, iterations=1)
    draws = _Draws("practice", number)
    return _question(draws, draws.up_to(3, 5), draws.up_to(1, 2), course)


def class_set(names: Sequence[str], title: str, course: Course) -> dict[str, Question]:
    """A different question for each student, all of one size. The list's order does not matter."""
    if len(names) > MOST_STUDENTS:
        raise DataError(f"That is {len(names):,} names; a class may have {MOST_STUDENTS:,}.")
    by_key: dict[str, str] = {}
    for name in names:
        if len(name) > LONGEST_NAME:
            raise DataError(f"“{name[:30]}…” is too long for a name. Put one on each line.")
        if name_key(name) in by_key:
            raise DataError(f"“{name}” is on the list twice. Add a number or an initial to one.")
        by_key[name_key(name)] = name
    size = _Draws("size", name_key(title)).up_to(3, 5)
    taken, questions = set(), {}
    for key, name in sorted(by_key.items()):
        draws = _Draws("class", name_key(title), key)
        while (question := _question(draws, size, 2, course)).rows in taken:
            pass
        taken.add(question.rows)
        questions[name] = question
    return {name: questions[name] for name in names}


def name_key(name: str) -> str:
    """The same however a name was typed. A spreadsheet may have put an apostrophe in front."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().lstrip("' ").split())


class _Draws:
    """From SHA-256, which no library's release can change."""

    def __init__(self, *key: object) -> None:
        self._key, self._count = f"{VERSION} {key!a}", itertools.count()

    def up_to(self, low: int, high: int) -> int:
        digest = hashlib.sha256(f"{self._key} {next(self._count)}".encode()).digest()
        return low + int.from_bytes(digest[:8]) % (high - low + 1)


def _question(draws: _Draws, size: int, features: int, course: Course) -> Question:
    highest = 6 if features == 1 else 4
    while True:
        X = np.array(
            [[1, *(draws.up_to(1, highest) for _ in range(features))] for _ in range(size)]
        )
        truth = np.array([draws.up_to(1, 3) for _ in X.T])
        y = X @ truth + [draws.up_to(-1, 2) for _ in X]
        start = np.array([draws.up_to(0, 1) for _ in X.T])
        is_varied = len({*map(tuple, X)}) == size and np.linalg.matrix_rank(X) > features
        # No error is zero, so that a mistake in any row shows.
        if is_varied and (X @ start < y).all():
            break
    X, start = (X, start) if course.intercept else (X[:, 1:], start[1:])
    # No step of any method can overshoot, since no row alone is steeper than this.
    steepest = (
        int((X**2).sum(axis=1).max())
        * {"half-mse": 1, "mse": 2, "half-sse": size, "sse": 2 * size}[course.cost]
    )
    alpha = next(float(text) for text in _ALPHAS if Fraction(text) * steepest <= 1)
    names = ("x",) if features == 1 else tuple(f"x{j + 1}" for j in range(features))
    spec = ProblemSpec(
        "y",
        names,
        keep_constants=True,
        scaling="none",
        intercept=course.intercept,
        cost=course.cost,
    )
    plan = Plan(
        make_method(course.method, batch_size=2), alpha=alpha, start=tuple(map(float, start))
    )
    rows = np.column_stack([X[:, -features:], y]).tolist()
    return Question(tuple(map(tuple, rows)), spec, on_paper(plan))
