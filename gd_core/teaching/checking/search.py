"""Guesses what each column of a paste is, and which iteration each row is from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gd_core.teaching.checking.blocks import Block, Column, arrangements
from gd_core.teaching.checking.claims import Claim
from gd_core.teaching.checking.evidence import Match, Sheet
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.labels import Hint
from gd_core.teaching.checking.mistakes import NO_MISTAKE, Suspect

MOST_BLOCKS = 12


class Reading(NamedTuple):
    """Of one block."""

    sheet: Sheet
    matches: list[Match]

    @property
    def evidence(self) -> float:
        return round(sum(match.evidence for match in self.matches), 6)

    @property
    def left_over(self) -> list[Column]:
        """The columns that have no place, though they could be results."""
        placed = {j for match in self.matches for j in match.placing.columns}
        alpha = self.sheet.judge.right.plan.alpha
        return [
            one
            for j, one in enumerate(self.sheet.block.columns)
            if j not in placed and one.label.hint is not Hint.SETTING
            if one.label.hint is not Hint.UNKNOWN or any(c.value != alpha for c in one.cells)
        ]

    @property
    def cells_left(self) -> int:
        return len(self.left_over) * len(self.sheet.block)

    def claims(self) -> Iterator[Claim]:
        return (claim for match in self.matches for claim in self.sheet.claims(match))


def read(judge: Judge, blocks: Sequence[Block]) -> list[Reading]:
    """By the right run, by right work that was rounded, or by a mistake: whichever gives most.

    What none of them gives is placed by its labels and its shape.
    """
    p, right = judge.right.problem.n_parameters, Suspect(NO_MISTAKE, judge.right)
    largest = sorted(blocks, key=lambda block: -len(block) * len(block.columns))[:MOST_BLOCKS]
    ways = [[Sheet(one, judge) for one in arrangements(b, p)] for b in blocks if b in largest]
    best, leader = _following(right, ways), right
    for are_mistakes in (False, True):
        if not any(one.left_over for one in best):
            break
        sources = judge.suspects
        if not are_mistakes:
            claims = [claim for one in _guessed(right, ways, best) for claim in one.claims()]
            by_hand = judge.following(claims), *judge.roundings
            sources = [Suspect(NO_MISTAKE, one) for one in (judge.right, *by_hand)]
        found = zip(*(_best(sources, sheets) for sheets in ways), strict=True)
        evidence = [sum(one.evidence for one in readings) for readings in found]
        source = sources[evidence.index(max(evidence))]
        if max(evidence) <= 0 or source == right:
            continue
        other = _following(source, ways)
        gains = [old.cells_left - new.cells_left for old, new in zip(best, other, strict=True)]
        if min(gains) >= 0 and any(gains):
            best, leader = other, source
    passed_over = [Reading(Sheet(one, judge), []) for one in blocks if one not in largest]
    return _guessed(leader, ways, best) + passed_over


def _best(sources: Sequence[Suspect], sheets: list[Sheet], guesses: bool = False) -> list[Reading]:
    """For each source, the arrangement of one block that has most evidence."""
    each = [[Reading(one, own) for own in one.matches(sources, guesses)] for one in sheets]
    return [
        max(readings, key=lambda one: (bool(one.matches), one.evidence))
        for readings in zip(*each, strict=True)
    ]


def _following(source: Suspect, ways: list[list[Sheet]]) -> list[Reading]:
    """The columns that this run gives. Rows with no count may be from any of its iterations."""
    found = []
    for sheets in ways:
        (best,) = _best([source], sheets)
        if best.left_over and not source.recipe.carry:
            for sheet in (one for one in sheets if not one.block.is_numbered):
                sheet.look_for_rows(source.long_run())
            (best,) = _best([source], sheets)
        found.append(best)
    return found


def _guessed(source: Suspect, ways: list[list[Sheet]], known: list[Reading]) -> list[Reading]:
    """Unlabelled numbers are not guessed to be what another block is known to be."""
    kinds = [{match.placing.roles[0].kind for match in one.matches} for one in known]
    found = []
    for j, (sheets, sure) in enumerate(zip(ways, known, strict=True)):
        guess = _best([source], sheets, guesses=True)[0] if sure.left_over else sure
        taken = set().union(*kinds[:j], *kinds[j + 1 :])
        kept = [
            one
            for one in guess.matches
            if one.is_flawless
            or one.placing.is_labelled
            or guess.sheet.block.kind
            or one.placing.roles[0].kind not in taken
        ]
        guess = Reading(guess.sheet, kept)
        found.append(guess if guess.cells_left < sure.cells_left else sure)
    return found
