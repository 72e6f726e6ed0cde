"""Marking an answer to a generated question."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gd_core.errors import DataError
from gd_core.phrases import counted
from gd_core.teaching.checking.claims import Claim, Kind, Role, written_as
from gd_core.teaching.checking.judge import Judge, Marks
from gd_core.teaching.checking.mistakes import Mistake
from gd_core.teaching.questions import Question, name_key

# As a worked step names them.
STAGES = {
    "errors": Kind.ERROR,
    "step_cost": Kind.STEP_COST,
    "gradient": Kind.GRADIENT,
    "next_beta": Kind.COEFFICIENT,
}
MOST_DECIMALS = 4  # that a question asks for
_NAME = re.compile(r"(?<![\w.])([^\W\d]\w{0,20}+(?:[ (\[]\d[)\]]?(?= ?[=:≈]))?)(?: ?[=:≈]| is | )")
_INTERCEPT = re.compile("[bc]|bias|intercept|const", re.IGNORECASE)
Place = tuple[int, str]  # an iteration and a stage
Attempt = Mapping[Place, Sequence[str]]  # the numbers as written; "" for one that is left out


@dataclass(frozen=True)
class Mark:
    right: list[Place]  # those that are complete and right
    first_wrong: Place | None
    mistakes: list[Mistake]  # each gives exactly these numbers
    is_reversed: bool = False  # whether the first wrong stage only has its signs reversed
    lacks_digits: bool = False  # whether it is right as far as its digits go, and they are too few
    is_turned: bool = False  # whether all is right if each list's last number is the intercept

    @property
    def right_iterations(self) -> int:
        return sum(stage == "next_beta" for _, stage in self.right)


def split_numbers(text: str, count: int) -> list[str]:
    """A comma parts numbers or marks decimals, whichever gives `count` of them.

    Named numbers are put in the order of their names, so w1 = 2, b = 1 is 1 and 2.
    """
    bare, *named = _NAME.split(text.rstrip(". "))
    places = [-1 if _INTERCEPT.fullmatch(name) else _index(name) for name in named[::2]]
    places = (
        places if len(set(places)) == len(places) and "a" not in named else [*range(len(places))]
    )
    text = " ".join([bare, *(part for _, part in sorted(zip(places, named[1::2], strict=True)))])
    text = re.sub(r"[\[\]()=≈~]", " ", text)
    ways = [re.split(marks, text) for marks in (r"[;\s]|,(?!\d)|,(?=\d*\.)", r"[;,\s]")]
    for way in ways:
        if len(parts := list(filter(None, way))) == count:
            return [written_as(part).text for part in parts]
    raise DataError(f"Give {counted(count, 'number')}, not {len(list(filter(None, ways[0])))}.")


def _index(name: str) -> float:
    return float("".join(filter(str.isdecimal, name_key(name))) or 0.5)


def mark(question: Question, attempt: Attempt, gives_benefit: bool = False) -> Mark:
    """With `gives_benefit`, two decimals are right even if a known mistake gives them too."""
    places = [(s.iteration, stage) for s in question.steps for stage in STAGES]
    places = [place for place in places if any(attempt.get(place, ()))]
    judge = Judge(question.plan, question.problem)
    claims = [
        Claim(t - (stage != "next_beta"), Role(STAGES[stage], j), written_as(text), t)
        for t, stage in places
        for j, text in enumerate(attempt[t, stage])
        if text
    ]

    def failing(marks: Marks) -> list[Place]:
        wrong = {(one.iteration, one.kind) for one in marks.checked if not one.is_right}
        return [(t, stage) for t, stage in places if (t, STAGES[stage]) in wrong]

    marks = Marks(judge, [_counted_to(2, claim) for claim in claims])
    failed = failing(marks)
    if not (failed or gives_benefit) and _could_be_a_mistake(marks):
        failed = failing(Marks(judge, [_counted_to(99, claim) for claim in claims]))
    right = [place for place in places if place not in failed and all(attempt[place])]
    if not failed:
        return Mark(right, None, [])
    (t, stage), as_written = failed[0], Marks(judge, [_counted_to(-99, one) for one in claims])
    first = [c for c in marks.checked if (c.iteration, c.kind) == (t, STAGES[stage])]
    is_reversed = all(math.isclose(-c.value, c.right_value, rel_tol=0.01) for c in first)
    lacks_digits = failed[0] not in failing(as_written)
    p, betas = len(attempt[t, stage]), (c for c in marks.claims if c.role.kind is Kind.COEFFICIENT)
    turned = [replace(c, role=c.role._replace(place=(c.role.place + 1) % p)) for c in betas]
    is_turned = stage == "next_beta" and bool(Marks(judge, turned).is_right.all())
    mistakes = [] if lacks_digits or is_turned else marks.mistakes
    return Mark(right, failed[0], mistakes, is_reversed, lacks_digits, is_turned)


def _counted_to(decimals: int, claim: Claim) -> Claim:
    """Fewer digits count as if zeros followed. Those past the ones asked for may carry rounding."""
    value, unit = claim.written.value, claim.written.unit
    figures = math.log10(abs(value)) // 1 if 1 < abs(value) < 1e99 else 0
    unit = max(min(unit, 10.0 ** (figures - decimals)), 10.0**-MOST_DECIMALS)
    return replace(claim, written=claim.written._replace(unit=unit))


def _could_be_a_mistake(marks: Marks) -> bool:
    if not (kept := [claim for claim in marks.claims if claim.role.kind is not Kind.ERROR]):
        return False
    others = Marks(marks.judge, kept)
    return any(
        abs(others.of(one) - others.exact).max() > 10.0**-MOST_DECIMALS
        for one in marks.judge.suspects
        if others.are_given_by(one)
    )
