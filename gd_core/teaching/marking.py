"""Marking an answer to a generated question."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gd_core.errors import DataError
from gd_core.phrases import counted
from gd_core.teaching.checking.claims import Claim, Kind, Role, written_as
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.mistakes import Mistake
from gd_core.teaching.questions import Question

# As a worked step names them.
STAGES = {
    "errors": Kind.ERROR,
    "step_cost": Kind.STEP_COST,
    "gradient": Kind.GRADIENT,
    "next_beta": Kind.COEFFICIENT,
}
MOST_DECIMALS = 4  # that a question asks for
Place = tuple[int, str]  # an iteration and a stage
Attempt = Mapping[Place, Sequence[str]]  # the numbers as written; "" for one that is left out


@dataclass(frozen=True)
class Mark:
    right: list[Place]  # those that are complete and right
    first_wrong: Place | None
    mistakes: list[Mistake]  # each gives exactly these numbers
    is_reversed: bool = False  # whether the first wrong stage only has its signs reversed

    @property
    def right_iterations(self) -> int:
        return sum(stage == "next_beta" for _, stage in self.right)


def split_numbers(text: str, count: int) -> list[str]:
    """A comma parts numbers or marks decimals, whichever gives `count` of them."""
    text = re.sub(r"[\[\]()]|[^\W\d]\w{0,9} ?=", " ", text)  # β0 = 1.5 is 1.5
    ways = [re.split(marks, text) for marks in (r"[;\s]|,(?!\d)|,(?=\d*\.)", r"[;,\s]")]
    for way in ways:
        if len(parts := list(filter(None, way))) == count:
            return [written_as(part).text for part in parts]
    raise DataError(f"Give {counted(count, 'number')}, not {len(list(filter(None, ways[0])))}.")


def mark(question: Question, attempt: Attempt) -> Mark:
    places = [(s.iteration, stage) for s in question.steps for stage in STAGES]
    places = [place for place in places if any(attempt.get(place, ()))]
    claims = [
        _claim(place, j, text) for place in places for j, text in enumerate(attempt[place]) if text
    ]
    found = Judge(question.plan, question.problem).diagnosis(claims)
    wrong = {(one.iteration, one.kind) for one in found.checked if not one.is_right}
    failed = [(t, stage) for t, stage in places if (t, STAGES[stage]) in wrong]
    right = [place for place in places if place not in failed and all(attempt[place])]
    if not failed:
        return Mark(right, None, [])
    first = [
        c for c in found.checked if (c.iteration, c.kind) == (failed[0][0], STAGES[failed[0][1]])
    ]
    is_reversed = all(math.isclose(-c.value, c.right_value, rel_tol=0.01) for c in first)
    return Mark(right, failed[0], found.explanations, is_reversed)


def _claim(place: Place, j: int, text: str) -> Claim:
    (iteration, stage), written = place, written_as(text)
    # Digits past those asked for may carry what was rounded along the way.
    written = written._replace(unit=max(written.unit, 10.0**-MOST_DECIMALS))
    return Claim(iteration - (stage != "next_beta"), Role(STAGES[stage], j), written, iteration)
