"""From printed text to lines of numbers, each with its precision and its label.

Every pattern is bounded, so the time grows only with the text's length.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from gd_core.errors import DataError
from gd_core.teaching.checking.claims import Written, written_as
from gd_core.teaching.checking.labels import (
    FEATURE,
    ITERATION,
    Hint,
    Label,
    counts,
    label_of,
    plain_words,
)

MOST_CHARACTERS = 100_000
_DECIMAL = r"(?:\d{1,320}\.(?!\.)\d{0,320}|\.\d{1,320}|\d{1,320})(?:e[-+]?\d{1,3})?"
# A number; a name with its index, such as theta0 or w[1]; or what structures them.
_TOKEN = re.compile(
    rf"(?P<number>(?:(?<![\w.)])[-+])?(?:{_DECIMAL}(?:/[1-9]\d{{0,20}})?|(?<![^\W\d])(?:nan|inf)\b|∞))"
    r"|(?P<name>[a-zα-ω_]++)(?:\{?(?P<glued>\d{1,3})(?![\d.]\d|\d)\}?"
    r"|[\[(](?P<held>\d{1,7})[\])](?= ?[=:]))"
    r"|\.{3}|(?P<open>[\[({])|(?P<close>[\])}])|(?P<end>\n)|⊗(?P<power>[-+]\d+)|[^\W\d]+|[∇∂]"
)
# Numbers that are never part of a run: times, dates, types, shapes and progress bars.
_NOISE = re.compile(
    r"\d{4}-\d\d-\d\dt?|\d\d?:\d\d(?::\d\d(?:[.,]\d+)?|<\S+)|^\d{1,9}/\d{1,9} (?=[\[━]|- )"
    r"|(?<![\d.])\d[\d.]*+ ?(?:[mµμnu]?s(?:/\w+)?\b|it/s|%\|)|(?:float|int) ?(?:32|64)"
    r"|grad_fn=<\w{1,60}>|requires_grad=\w+|device=\S+|(?:shape|size)=?\([^)\n]{0,40}\)"
    r"|(?<=j)\([^)\d\n]{0,40}\)|\[,\d{1,9}\]|^ *+columns? \d.*\n|^\d++(?:-element|×\d++) .*\n"
    r"|(?<=\d) (?:of|von|de|sur|из) \d++(?![.,]\d)"
    r"|(?<![\d.])\d++ (?:samples|examples|observations|rows|features)\b",
    re.MULTILINE,
)
_RAISED = "[⁽⁰¹²³⁴⁵⁶⁷⁸⁹⁾]{1,9}"
_TERM = rf"([-+]?) ?({_DECIMAL}) ?[*·×]? ?((?:[a-z]\w{{0,40}}(?:\^\d{{1,3}})?)?)"
_EQUATION = re.compile(rf"(?m)^[^=\n]{{1,40}}= ?((?:(?>{_TERM}) ?){{2,501}}+)$")
_VECTORS = ("theta", "beta", "θ", "β", "w")  # with an index and brackets: the one at that iteration


class Cell(NamedTuple):
    written: Written
    label: Label
    is_first: bool  # of a label's numbers, or of a pair of brackets


Line = list[Cell]


def lines_of(text: str, features: Sequence[str]) -> list[Line]:
    """`features` names each coefficient. Nothing in the text is ever run."""
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"That is over {MOST_CHARACTERS:,} characters. The first steps are enough.")
    text = _plain(text)
    text = _EQUATION.sub(_as_a_vector, _with_points(text))
    named = {
        name.lower(): j
        for j, name in enumerate(features)
        if label_of(name.lower(), None, True).hint is Hint.UNKNOWN and re.match(r"[^\W\d]|\(", name)
    }
    if named:
        either = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
        text = re.sub(
            rf"(?<![\w.])(?:{either})(?![\w^])", lambda name: f"{FEATURE}{named[name[0]]}", text
        )
    return [part for line in _lines(text) for part in _split_where_it_repeats(line)]


def _plain(text: str) -> str:
    """One spelling for signs and exponents. Of a chain a = b = c, only the result is kept."""
    text = re.sub(r"(?<=10)(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])|(?<=x)(?=[²³])", "^", text)
    text = re.sub(rf"{_RAISED}(?= ?= ?[\[(])", lambda up: f"({up[0].strip('⁽⁾')})", text)
    text = re.sub(rf"(?<=\w)(?<!10){_RAISED}|(?<!10)\^[({{]{{1,2}}\d{{1,9}}[)}}]{{1,2}}", "", text)
    text = (
        unicodedata.normalize("NFKC", text)[: 2 * MOST_CHARACTERS]
        .lower()
        .replace("infinity", "inf")
    )
    text = text.translate(str.maketrans("−–≈←\t\r⊗", "--==   "))
    text = re.sub(
        r"(?<=[\d.]) ?[×x*·] ?10 ?\^ ?\(?([-+]?\d{1,3})\)?|ᴇ([-+]?\d{1,3})", r"e\1\2", text
    )
    text = re.sub(r"\b(theta|beta|θ|β|w|weight) (\d{1,3})(?= ?[:=])", r"\1\2", text)
    text = re.sub(r"(?m)^ *+1\.0++e([-+]\d{1,3}) *+\* *$", r"⊗\1", text)  # Octave's common factor
    text = re.sub(r"=[-+*/×·^\d.() ]*+(?==)", "", _NOISE.sub(" ", text))
    # 100/1000 counts epochs after a word or alone in brackets. Elsewhere it is a fraction.
    return re.sub(r"([^\W\d] ?\[? ?\d{1,9}|\[ {0,9}\d{1,9}(?=/\d{1,9}\])) ?/ ?\d{1,9}", r"\1", text)


def _with_points(text: str) -> str:
    """Commas between digits are decimal marks, or thousands marks, if all of them can be."""
    thousands = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})++(?!,?\d)"
    if not re.search(r"\d\.\d|\d,\d++,\d", text):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    joined = re.sub(thousands, lambda found: found[0].replace(",", ""), text)
    return text if re.search(r"\d,-?\d", joined) else joined


def _as_a_vector(equation: re.Match[str]) -> str:
    """y = 1 + 2x − 3x² has the coefficients [1 2 −3]."""
    terms = re.findall(_TERM, equation[1])
    if not (any(name for *_, name in terms) and all(sign for sign, *_ in terms[1:])):
        return equation[0]
    return f"coefficients [{' '.join(sign + digits for sign, digits, _ in terms)}]"


def _lines(text: str) -> Iterator[Line]:
    """A vector that is wrapped over several lines of text is one line."""
    cells: list[Cell] = []
    heading: list[tuple[str, int | None]] = []  # the words of the last line that had no numbers
    words: list[tuple[str, int | None]] = []
    labelled, tidy = cache(label_of), cache(plain_words)
    power = depth = 0
    is_first, is_open, can_wrap = True, False, text.count("[") == text.count("]")
    for token in _TOKEN.finditer(text + "\n"):
        if token["number"]:
            number = written_as(token["number"], power)
            said = tidy(" ".join(word for word, _ in words[-9:]))
            word, index = words[-1] if words else ("", None)
            last = cells[-1] if cells else None
            if (
                last
                and last.written.is_whole
                and counts(said.partition(" ")[0])
                and last.label.hint is not Hint.COUNTER
                and (" " in said or not number.is_whole)
            ):
                cells[-1] = last._replace(label=ITERATION)  # "5 steps: 0.3"
                said = f"{last.label.words} {said.partition(' ')[2]}".strip()
            elif last and not said and last.label.hint is Hint.COUNTER:  # "cost at step 5: 0.3"
                said = " ".join(one for one in last.label.words.split() if not counts(one))
            label = labelled(said, index, number.is_whole)
            if last and not words and last.label.hint not in (Hint.COUNTER, Hint.SETTING):
                label = (
                    last.label
                    if not is_first or (is_open and last.label.hint is not Hint.COST)
                    else label
                )
            elif index is not None and (label.hint is Hint.COST or (is_open and word in _VECTORS)):
                cells.append(Cell(written_as(str(index)), ITERATION, True))
                label = label._replace(subscript=None)
            is_first = is_first or last is None or label != last.label or bool(said)
            cells.append(Cell(number, label, is_first))
            words, is_first = [], False
        elif token["open"] or token["close"]:
            depth = max(depth + {"[": 1, "]": -1}.get(token[0], 0), 0)
            is_first, is_open = True, bool(token["open"])
        elif token["power"]:
            power = int(token["power"])
        elif token["end"]:
            if not (can_wrap and depth and is_open and not is_first):
                if cells and words and counts(words[0][0]) and cells[-1].written.is_whole:
                    cells[-1] = cells[-1]._replace(label=ITERATION)
                if cells:
                    yield _under(heading, cells, labelled)
                    heading = [] if any(cell.label.words for cell in cells) else heading
                elif words:
                    heading, power = words[-40:], 0
                cells, words, is_first = [], [], True
        elif token[0] != "...":
            digits = token["glued"] or token["held"]
            words.append((token["name"] or token[0], int(digits) if digits else None))


def _under(
    heading: list[tuple[str, int | None]], cells: list[Cell], labelled: Callable[..., Label]
) -> list[Cell]:
    """Bare numbers take the names of a table's header, or of a line such as "theta =" above."""
    if not heading or any(cell.label.words for cell in cells):
        return cells
    if len(cells) > 1 and len(cells) - len(heading) in (0, 1):
        above = [("", None)] * (len(cells) - len(heading)) + heading
        labels = [
            labelled(word.strip("_"), index, cell.written.is_whole)
            for (word, index), cell in zip(above, cells, strict=True)
        ]
        if 2 * sum(label.hint is not Hint.UNKNOWN for label in labels) > len(heading) > 1:
            return [
                Cell(cell.written, label, True) for cell, label in zip(cells, labels, strict=True)
            ]
    is_whole = len(cells) == 1 and cells[0].written.is_whole
    label = labelled(plain_words(" ".join(word for word, _ in heading[-6:])), None, is_whole)
    is_title = label.hint in (Hint.UNKNOWN, Hint.SETTING)
    return (
        cells if is_title else [cell._replace(label=label._replace(place=None)) for cell in cells]
    )


def _split_where_it_repeats(line: Line) -> Iterator[Line]:
    """Such as a list of arrays, printed on one line."""
    shape = [(cell.label, cell.is_first) for cell in line]
    period = shape.index(shape[0], 1) if shape[0] in shape[1:] else len(shape)
    period = period if shape == shape[:period] * (len(shape) // period) else len(shape)
    period = len(shape) if period == 1 and line[0].written.is_whole else period
    for first in range(0, len(shape), period):
        yield line[first : first + period]
