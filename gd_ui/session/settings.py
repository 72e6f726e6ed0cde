"""The one table of settings. It drives the link both ways; docs/links.md describes each entry.

A link leaves out most defaults, so changing a default changes what old links show.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import Any

from gd_core.cost import CONVENTIONS
from gd_core.data.samples import SAMPLES
from gd_core.data.synthetic import PRESETS, Dials
from gd_core.methods import (
    MAX_ITERATIONS,
    METHODS,
    Method,
    every_option,
    make_method,
)
from gd_core.problem.scaling import SCALINGS
from gd_core.problem.selection import SPLITS
from gd_core.problem.spec import ProblemSpec
from gd_core.running.plan import Plan
from gd_core.teaching import questions
from gd_core.theory.stopping import STOPS
from gd_ui.session.link_values import (
    Parser,
    map_axes,
    one_of,
    real,
    several,
    starting_values,
    switch,
    whole,
    words,
)
from gd_view.wording.labels import SYMBOLS
from gd_view.wording.numbers import exact
from gd_view.worked.steps import FORMS

MAX_TYPED = 2_000  # characters of a table that travels in a link
MAX_LESSON = 7_000  # likewise, of a packed lesson
MOST_SCENES, MOST_QUESTIONS = 40, 1_000_000
SOURCES = (*PRESETS, *SAMPLES, "typed", "upload")
# A fixed list, because some of Python's codecs take quadratic time.
ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
MOST_FOLDS, MOST_LEFT_OUT = 500, 50
MOST_SYNTHETIC = 200  # features
PASTED = "pasted table"  # its name, where it is too long for a link
EXAM_TABLE = "x1 x2 y\n1 2 6\n2 1 5\n3 3 10"
DIALS = tuple(dial.name for dial in fields(Dials))
_TOP = questions.TOP_LEVEL
_LEARNING_RATE = real(1e-200, 1e150)


VISITOR, TABLE, VIEW = "visitor", "table", "view"  # the owners; see workspace.py


def _owned(owner: str, parser: Parser | None = None, repeats: bool = False) -> dict[str, Any]:
    return {"owner": owner, "parser": parser, "repeats": repeats}


@dataclass(frozen=True)
class Settings:
    """None means that the data or the page chooses."""

    data: str = field(default="houses", metadata=_owned(TABLE, one_of(SOURCES)))
    seed: int = field(default=0, metadata=_owned(TABLE, whole(0, 2**32 - 1)))
    # Dials of synthetic data
    rows: int | None = field(default=None, metadata=_owned(TABLE, whole(3, 1_000_000)))
    columns: int | None = field(default=None, metadata=_owned(TABLE, whole(1, MOST_SYNTHETIC)))
    noise: float | None = field(default=None, metadata=_owned(TABLE, real(0, 2)))
    ratio: float | None = field(default=None, metadata=_owned(TABLE, real(1, 1e6)))
    offset: float | None = field(default=None, metadata=_owned(TABLE, real(0, 100)))
    correlation: float | None = field(default=None, metadata=_owned(TABLE, real(0, 0.9999)))
    outliers: float | None = field(default=None, metadata=_owned(TABLE, real(0, 0.2)))
    variance: float | None = field(default=None, metadata=_owned(TABLE, real(0, 1)))
    curvature: float | None = field(default=None, metadata=_owned(TABLE, real(0, 1)))
    # A typed table, or the upload that a link cannot carry, and how to read either
    table: str = field(default=EXAM_TABLE, metadata=_owned(TABLE, words(MAX_TYPED)))
    file: str | None = field(default=None, metadata=_owned(TABLE, words(255)))
    digest: str | None = field(default=None, metadata=_owned(TABLE, words(16)))
    separator: str | None = field(default=None, metadata=_owned(TABLE, one_of(tuple(",;\t| "))))
    decimal: str | None = field(default=None, metadata=_owned(TABLE, one_of(tuple(".,"))))
    header_row: int | None = field(default=None, metadata=_owned(TABLE, whole(0, 1000)))
    first_row: int | None = field(default=None, metadata=_owned(TABLE, whole(1, 1000)))
    last_row: int | None = field(default=None, metadata=_owned(TABLE, whole(1, 10**8)))
    sheet: str | None = field(default=None, metadata=_owned(TABLE, words(255)))
    encoding: str | None = field(default=None, metadata=_owned(TABLE, one_of(ENCODINGS)))
    missing: str = field(default="", metadata=_owned(TABLE, words(30)))
    numbers: tuple[str, ...] = field(default=(), metadata=_owned(TABLE, words(1000), True))
    categories: tuple[str, ...] = field(default=(), metadata=_owned(TABLE, words(1000), True))
    # Rows of the table as it was read, from 1
    left_out: tuple[int, ...] = field(
        default=(), metadata=_owned(TABLE, several(whole(1, 10**8), MOST_LEFT_OUT))
    )
    # The problem
    target: str | None = field(default=None, metadata=_owned(TABLE, words(1000)))
    features: tuple[str, ...] | None = field(
        default=None, metadata=_owned(TABLE, words(1000), True)
    )
    test_share: float = field(default=0.0, metadata=_owned(TABLE, real(0, 0.9)))
    scaling: str = field(default="standard", metadata=_owned(TABLE, one_of(SCALINGS)))
    ddof: int = field(default=0, metadata=_owned(VISITOR, whole(0, 1)))
    intercept: bool = field(default=True, metadata=_owned(VISITOR, switch))
    cost: str = field(default="half-mse", metadata=_owned(VISITOR, one_of(CONVENTIONS)))
    ridge: float = field(default=0.0, metadata=_owned(TABLE, real(0, 1e70)))
    split: str = field(default="lab", metadata=_owned(VISITOR, one_of(SPLITS)))
    # For choosing a model, and for nothing else
    lasso: float = field(default=0.0, metadata=_owned(TABLE, real(0, 1e70)))
    folds: int = field(default=10, metadata=_owned(TABLE, whole(2, MOST_FOLDS)))
    kept: tuple[str, ...] = field(default=(), metadata=_owned(TABLE, words(3000), True))
    # The run
    alpha: float | None = field(default=None, metadata=_owned(TABLE, _LEARNING_RATE))
    decay: float | None = field(default=None, metadata=_owned(TABLE, real(1e-6, 1e12)))
    method: str = field(default="batch", metadata=_owned(VISITOR, one_of(METHODS)))
    options: tuple[tuple[str, float], ...] = field(
        default=(), metadata=_owned(VISITOR)
    )  # of methods
    shuffle: bool = field(default=True, metadata=_owned(VISITOR, switch))
    start: str | tuple[float, ...] = field(default="zeros", metadata=_owned(TABLE, starting_values))
    stop: str = field(default="auto", metadata=_owned(VISITOR, one_of(STOPS)))
    tol: float = field(default=1e-6, metadata=_owned(VISITOR, real(1e-100, 1e100)))
    max_iter: int | None = field(default=None, metadata=_owned(TABLE, whole(0, MAX_ITERATIONS)))
    # What is shown. `tab`, `section` and `scene` are checked later, against those that there are.
    tab: str | None = field(default=None, metadata=_owned(VIEW, words(40)))
    section: str | None = field(default=None, metadata=_owned(VIEW, words(40)))
    all_scalings: bool = field(default=False, metadata=_owned(VIEW, switch))
    same_alpha: bool = field(default=False, metadata=_owned(VIEW, switch))
    copied_column: bool = field(default=False, metadata=_owned(VIEW, switch))
    correlations: bool = field(default=False, metadata=_owned(VIEW, switch))
    alphas: tuple[float, ...] | None = field(
        default=None, metadata=_owned(TABLE, several(_LEARNING_RATE, 8))
    )
    racers: tuple[str, ...] = field(default=(), metadata=_owned(VIEW, one_of(METHODS), True))
    iteration: int = field(default=1, metadata=_owned(VIEW, whole(1, MAX_ITERATIONS)))
    stage: int = field(default=1, metadata=_owned(VIEW, whole(1, 8)))
    form: str = field(default="matrix", metadata=_owned(VIEW, one_of(FORMS)))
    line: int | None = field(default=None, metadata=_owned(VIEW, whole(1, 8)))
    decimals: int = field(default=4, metadata=_owned(VISITOR, whole(0, 10)))
    question: int = field(default=1, metadata=_owned(VIEW, whole(1, MOST_QUESTIONS)))
    level: int = field(default=_TOP, metadata=_owned(VIEW, whole(1, _TOP)))
    generator: int = field(default=1, metadata=_owned(VIEW, whole(1, questions.VERSION)))
    lesson: str | None = field(default=None, metadata=_owned(VIEW, words(MAX_LESSON)))
    scene: int = field(default=1, metadata=_owned(VIEW, whole(1, MOST_SCENES)))
    recap: bool = field(default=False, metadata=_owned(VIEW, switch))
    reveal: bool = field(default=False, metadata=_owned(VIEW, switch))
    symbol: str = field(default="beta", metadata=_owned(VISITOR, one_of(SYMBOLS)))
    axes: tuple[float, ...] | str | None = field(default=None, metadata=_owned(TABLE, map_axes))
    present: bool = field(default=False, metadata=_owned(VISITOR, switch))
    guess: bool = field(default=False, metadata=_owned(VISITOR, switch))  # acts only in Present
    # Whether the table is the view's own example
    example: bool = field(default=False, metadata=_owned(VIEW, switch))
    # Settings that are usually the visitor's, but came with this table
    with_table: tuple[str, ...] = field(default=(), metadata=_owned(VIEW, words(20), repeats=True))

    @property
    def keep_constants(self) -> bool:
        """A typed, unscaled table is a question, to be worked exactly as it was set."""
        return self.data == "typed" and self.scaling == "none"


DEFAULTS = Settings()
OF_THE_WALL = frozenset({"present", "guess"})
FIELDS = {entry.name: entry for entry in fields(Settings)}


def owned_by(owner: str) -> frozenset[str]:
    return frozenset(name for name, entry in FIELDS.items() if entry.metadata["owner"] == owner)


def defaults(names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(DEFAULTS, name) for name in names}


def differences(settings: Settings) -> dict[str, Any]:
    """The settings that are not at their defaults."""
    return {
        name: value for name, value in vars(settings).items() if value != getattr(DEFAULTS, name)
    }


def with_option(settings: Settings, name: str, value: float) -> tuple[tuple[str, float], ...]:
    """Its `options`, with one changed. Defaults are left out."""
    chosen = dict(settings.options) | {name: value}
    return tuple(sorted((n, v) for n, v in chosen.items() if v != every_option()[n].default))


def method_of(settings: Settings, name: str | None = None) -> Method:
    return make_method(name or settings.method, **dict(settings.options))


def plan_of(settings: Settings) -> Plan:
    """A setting with the name of one of the plan's fields is part of the plan."""
    chosen = {entry.name: getattr(settings, entry.name) for entry in fields(Plan)}
    chosen["method"] = method_of(settings)
    return Plan(**chosen)


def spec_of(settings: Settings, target: str, features: tuple[str, ...]) -> ProblemSpec:
    chosen = {entry.name: getattr(settings, entry.name) for entry in fields(ProblemSpec)}
    chosen.update(target=target, features=features)
    return ProblemSpec(**chosen)


def course_of(settings: Settings) -> questions.Course:
    return questions.Course(settings.cost, settings.intercept, method_of(settings))


def dials_of(settings: Settings) -> Dials:
    turned = {name: value for name in DIALS if (value := getattr(settings, name)) is not None}
    return replace(PRESETS[settings.data], **turned)


def parse(name: str, text: str) -> Any:
    """One value of a setting. Raises ValueError, which says what was expected."""
    if option := every_option().get(name):
        is_whole = isinstance(option.default, int)
        return (
            whole(int(option.low), int(option.high)) if is_whole else real(option.low, option.high)
        )(text)
    return FIELDS[name].metadata["parser"](text)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def as_text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(as_text, value))
    if isinstance(value, bool):
        return str(int(value))
    return exact(value) if isinstance(value, float) else str(value)
