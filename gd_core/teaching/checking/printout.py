"""From printed text to rows of numbers, each with its precision and its label."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from gd_core.errors import DataError
from gd_core.teaching.checking.labels import Kind, Label, counts, label_of, plain_words

MOST_CHARACTERS = 100_000
_DECIMAL = r"(?:\d+\.(?!\.)\d*|\.\d+|\d+)(?:e[-+]?\d{1,3})?"
# A name with its index, such as theta0, w[1] or "θ 2:"; or a number; or what structures them.
_TOKEN = re.compile(
    rf"(?P<number>(?:(?<![\w.)])[-+])?(?:{_DECIMAL}(?:÷\d+)?|(?<![^\W\d])(?:nan|inf(?:inity)?)\b|∞))"
    r"|(?P<name>[a-zα-ω_]+)(?:\{?(?P<glued>\d{1,3})(?![\d.]\d|\d)\}?|[\[(](?P<held>\d+)[\])](?= "
    r"?[=:]))"
    r"|(?P<gap>\.{3})|(?P<open>[\[({])|(?P<close>[\])}])|(?P<end>\n)|[^\W\d]+|[∇∂]"
)
# Numbers that are never part of a run: times, dates, shares, types, shapes and R's "[1]".
_NOISE = re.compile(
    r"\d{4}-\d\d-\d\dt?|\d\d?:\d\d(?::\d\d(?:[.,]\d+)?|<\S+)|(?<![\d.])\d[\d.]*+ "
    r"?(?:[mµμnu]?s(?:/\w+)?\b|it/s|%)"
    r"|(?:float|int) "
    r"?(?:32|64)|grad_fn=<\w+>|requires_grad=\w+|device=\S+|(?:shape|size)=?\([^)\n]*\)"
    r"|(?<=j)\([^)\d\n]*\)|^ *\[1\](?= +[-\d\"])|\[,\d+\]|^ *columns? \d.*\n"
    r"|^\d+(?:-element|×\d+) .*\n|(?<![\d.])\d++ (?:samples|examples|observations|rows|features)\b",
    re.MULTILINE,
)
_COMMON_FACTOR = re.compile(r"(?m)^ *1\.0+e([-+]\d{1,3}) *\* *$")
_VECTORS = ("theta", "beta", "θ", "β", "w")  # with an index and brackets: the one at that iteration


@dataclass(frozen=True)
class Number:
    text: str
    value: float
    place: int | None  # of its last digit, as a power of ten; None for a whole number
    label: Label
    bracket: int  # which pair of brackets it stands in; 0 for none
    position: int  # among the printout's numbers
    stretch: int  # how many "..." come before it


Row = list[Number]


def readings(text: str, names: Mapping[str, int]) -> list[list[Row]]:
    """The rows under each way to take the commas and slashes: 0,07 or 1,000; 7/100 or 7 of 100."""
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"That is over {MOST_CHARACTERS:,} characters. The first steps are enough.")
    text = _plain(text)
    thousands = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)"
    commas = [re.sub(thousands, lambda found: found[0].replace(",", ""), text), text]
    if not re.search(r"\d\.\d|\d,\d+,\d", text):
        commas.insert(0, re.sub(r"(?<=\d),(?=\d)", ".", text))
    ways = (re.sub(r"(?<=\d) ?/ ?(\d+)", s, c) for c, s in product(commas, ["÷\\1", " "]))
    # "w1: […]" is all of w at iteration 1, or the first slope at every iteration.
    vectors = (_VECTORS, ()) if re.search(r"\d ?[:=] ?[\[(]", text) else (_VECTORS,)
    found = (list(_rows(way, names, named)) for way in dict.fromkeys(ways) for named in vectors)
    return [rows for rows in found if rows]


def _plain(text: str) -> str:
    """One spelling for signs and exponents. Of a chain a = b = c, only the result is kept."""
    text = re.sub(r"(?<=10)(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])", "^", text)
    text = re.sub(r"[⁽⁰¹²³⁴⁵⁶⁷⁸⁹⁾]+(?= *= *[\[(])", lambda up: f"({up[0].strip('⁽⁾')})", text)
    text = re.sub(r"(?<=[\w])(?<!10)[⁽⁰¹²³⁴⁵⁶⁷⁸⁹⁾]+|(?<!10)\^[({]+\d+[)}]+", "", text)
    text = (
        unicodedata.normalize("NFKC", text).lower().translate(str.maketrans("−–≈←\t\r", "--==  "))
    )
    text = re.sub(r"(?<=[\d.]) ?[×x*·] ?10 ?\^ ?\(?([-+]?\d+)\)?|ᴇ([-+]?\d+)", r"e\1\2", text)
    text = re.sub(r"\b(theta|beta|θ|β|w|weight) (\d+)(?= ?[:=])", r"\1\2", text)
    return re.sub(r"=[-+*/×·^\d.() ]*(?==)", "", _NOISE.sub(" ", text))


def _rows(text: str, names: Mapping[str, int], vectors: tuple[str, ...]) -> Iterator[Row]:
    """A row is a line, or one vector if that is wrapped over several lines."""
    row: Row = []
    heading: list[tuple[str, int | None]] = []  # the words of the last line that had no numbers
    words: list[tuple[str, int | None]] = []
    brackets: list[int] = []
    power = position = stretch = 0
    is_wrapped = text.count("[") == text.count("]")
    factors = {found.start(1) - 1: int(found[1]) for found in _COMMON_FACTOR.finditer(text)}
    for token in _TOKEN.finditer(text + "\n"):
        if token["number"]:
            if (
                factor := next((factors[at] for at in range(*token.span()) if at in factors), None)
            ) is not None:
                power = factor  # Octave prints it once, above the matrix
                continue
            position += 1
            number = _number(
                token["number"], power, brackets[-1] if brackets else 0, position, stretch
            )
            row += _labelled(number, words, row, names, vectors)
            words = []
        elif token["open"]:
            brackets.append(token.end())
        elif token["close"] or token["gap"] or token["end"]:
            is_in_vector = is_wrapped and brackets and text[brackets[-1] - 1] == "["
            is_continued = is_in_vector and row and row[-1].bracket == brackets[-1]
            if token["close"]:
                brackets = brackets[:-1]
            elif (token["end"] and not is_continued) or (token["gap"] and is_continued):
                if row and words and counts(plain_words(words[0][0])) and row[-1].place is None:
                    row[-1] = replace(row[-1], label=Label("iterations", Kind.COUNTER))
                if row:
                    yield _under_heading(row, heading, names)
                    heading = [] if any(number.label.words for number in row) else heading
                elif words:
                    heading, power = words, 0
                row, words = [], []
            stretch += bool(token["gap"] and position)
        else:
            index = token["glued"] or token["held"]
            words.append((token["name"] or token[0], int(index) if index else None))


def _number(text: str, power: int, bracket: int, position: int, stretch: int) -> Number:
    above, _, below = text.replace("∞", "inf").partition("÷")
    written = Decimal(above).scaleb(power)
    value = float(written) if written.is_finite() and written.adjusted() < 300 else math.inf
    place = max(int(written.as_tuple().exponent), -300) if math.isfinite(value) else 0
    if below:
        value = value / float(below) if float(below) else math.inf
        place = -12
    is_whole = place == 0 and math.isfinite(value)
    return Number(
        text.replace("÷", "/"),
        value,
        None if is_whole else int(place),
        Label(),
        bracket,
        position,
        stretch,
    )


def _labelled(
    number: Number,
    words: list[tuple[str, int | None]],
    row: Row,
    names: Mapping[str, int],
    vectors: tuple[str, ...],
) -> Row:
    """The number with its label, after the iteration if its name holds one, as in J(2)."""
    said, index = plain_words(" ".join(word for word, _ in words)), words[-1][1] if words else None
    last = row[-1] if row else None
    if last and not said:
        if last.label.kind is Kind.COUNTER:  # "cost after 5 iterations: …"
            said = " ".join(word for word in last.label.words.split() if not counts(word))
        elif last.label.kind is Kind.ASIDE and not last.bracket:
            return [number]
        elif last.bracket == number.bracket or (last.bracket and number.bracket):
            return [replace(number, label=last.label)]
    elif last and last.place is None and counts(said) and last.label.kind is not Kind.COUNTER:
        is_after_its_count = " " in said or number.place is not None  # "5 steps: cost 0.3"
        if is_after_its_count:
            row[-1] = replace(last, label=Label("iterations", Kind.COUNTER))
            said = " ".join([*last.label.words.split(), *said.split()[1:]])
    label = label_of(said, index, number.place is None, names)
    if label.kind is Kind.UNKNOWN and counts(said):
        label = Label()
    if index is not None and (
        label.kind is Kind.COST or (number.bracket and words[-1][0] in vectors)
    ):
        counter = Number(
            str(index),
            index,
            None,
            Label("iteration", Kind.COUNTER),
            0,
            number.position,
            number.stretch,
        )
        return [counter, replace(number, label=replace(label, index=None))]
    return [replace(number, label=label)]


def _under_heading(
    row: Row, heading: list[tuple[str, int | None]], names: Mapping[str, int]
) -> Row:
    """Bare numbers take the names of a table's header, or of a line such as "theta =" above."""
    if not heading or any(number.label.words for number in row):
        return row
    labels = [
        label_of(plain_words(word), index, number.place is None, names)
        for (word, index), number in zip(heading[::-1], row[::-1], strict=False)
    ][::-1]
    known = sum(label.kind is not Kind.UNKNOWN for label in labels)
    if len(row) > 1 and len(row) - len(heading) in (0, 1) and 2 * known > len(labels) > 1:
        labels = [Label()] * (len(row) - len(labels)) + labels
    else:
        whole = label_of(plain_words(" ".join(word for word, _ in heading)), None, False, names)
        is_title = whole.kind in (Kind.UNKNOWN, Kind.ASIDE) or known > 1
        labels = [Label() if is_title else whole] * len(row)
    return [replace(number, label=label) for number, label in zip(row, labels, strict=True)]
