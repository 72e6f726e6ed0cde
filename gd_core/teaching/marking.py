"""Marking an answer to a generated question."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.teaching.checking.factors import factor_suspects
from gd_core.teaching.checking.mistakes import Mistake, suspects
from gd_core.teaching.checking.recipes import Recipe
from gd_core.teaching.questions import ITERATIONS, Question
from gd_core.teaching.worked import work_step

STAGES = ("errors", "step_cost", "gradient", "next_beta")  # as a worked step names them
FEWEST_DECIMALS, MOST_DECIMALS = 2, 4
Attempt = Mapping[tuple[int, str], Sequence[str]]  # her numbers as written, by iteration and stage
_NUMBER = re.compile(
    r"[-+]?(\d{1,20}\.?\d{0,20}|\.\d{1,20})(e[-+]?\d\d?|/[1-9]\d{0,9})?", re.IGNORECASE
)


@dataclass(frozen=True)
class Mark:
    right: list[tuple[int, str]]  # iterations and stages
    first_wrong: tuple[int, str] | None
    mistakes: list[Mistake]  # each gives exactly her coefficients

    @property
    def right_iterations(self) -> int:
        return sum(stage == "next_beta" for _, stage in self.right)


def split_numbers(text: str, count: int) -> list[str]:
    """A comma parts numbers or marks decimals, whichever gives `count` of them."""
    text = re.sub(r"[\[\]()]", " ", text)
    ways = [re.split(marks, text) for marks in (r"[;\s]|,(?!\d)|,(?=\d*\.)", r"[;,\s]")]
    for way in ways:
        if len(parts := list(filter(None, way))) == count:
            _read(parts)
            return parts
    given = len(list(filter(None, ways[0])))
    raise DataError(f"Give {count} number{'s' if count > 1 else ''}, not {given}.")


def mark(question: Question, attempt: Attempt) -> Mark:
    """A stage is right if it rounds from the exact value, or follows from her own rounding."""
    given = {place: _read(texts) for place, texts in attempt.items()}
    right: list[tuple[int, str]] = []
    wrong: list[tuple[int, str]] = []
    before = beta = question.steps[0].beta
    for exact in question.steps:
        hers = work_step(question.plan, question.problem, exact.iteration, beta, before)
        for stage in STAGES:
            if (place := (exact.iteration, stage)) in given:
                is_right = any(
                    _agrees(*given[place], getattr(s, stage), stage) for s in (exact, hers)
                )
                (right if is_right else wrong).append(place)
        ended = exact.iteration, "next_beta"
        before, beta = beta, given[ended][0] if ended in right else hers.next_beta
    betas = {t: numbers for (t, stage), numbers in given.items() if stage == "next_beta"}
    has_wrong_beta = any(stage == "next_beta" for _, stage in wrong)
    return Mark(
        right, wrong[0] if wrong else None, _explaining(question, betas) if has_wrong_beta else []
    )


def _read(texts: Sequence[str]) -> tuple[Floats, float]:
    """The values, and one in the last place of the most precise."""
    plain = [text.strip().replace("−", "-").replace(",", ".") for text in texts]
    for text, written in zip(plain, texts, strict=True):
        if not _NUMBER.fullmatch(text) or ("/" in text and "." in text):
            raise DataError(f"“{written[:30]}” is not a number.")
    places = [MOST_DECIMALS if "/" in t else -int(Decimal(t).as_tuple().exponent) for t in plain]
    decimals = min(max(*places, FEWEST_DECIMALS), MOST_DECIMALS)
    return np.array([float(Fraction(text)) for text in plain]), 10.0**-decimals


def _agrees(values: Floats, unit: float, right: Floats | float, stage: str = "next_beta") -> bool:
    # The slack is for what she rounded along the way. Sums of such numbers need more.
    slack = 1.5e-4 if stage == "next_beta" else 1e-4 + 2e-4 * float(np.max(np.abs(right)))
    return bool((abs(values - right) <= unit / 2 + slack).all())


def _explaining(question: Question, betas: Mapping[int, tuple[Floats, float]]) -> list[Mistake]:
    recipe = Recipe(question.plan, question.problem)
    found: dict[tuple[str, ...], Mistake] = {}
    with np.errstate(all="ignore"):
        for mistake, series_to in itertools.chain(factor_suspects(recipe, False), suspects(recipe)):
            theirs = series_to(ITERATIONS).betas
            # Each step may carry the rounding of the one before.
            if all(
                _agrees(values, unit * (2 * t - 1), theirs[t])
                for t, (values, unit) in betas.items()
            ):
                found.setdefault(mistake.names, mistake)
    fewest = min(map(len, found), default=0)
    return [mistake for names, mistake in found.items() if len(names) == fewest]
