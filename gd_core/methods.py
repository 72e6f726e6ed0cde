"""The methods. Each is one object that holds its rule, its options and what can be known of it.

A subclass with a `name` of its own is a new method everywhere: in links, the sidebar, races and
scripts. So is each field that it declares with `option`.
"""

import inspect
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from gd_core import rules
from gd_core.arrays import Floats, Ints
from gd_core.cost import weight
from gd_core.errors import DataError, require_choice, require_number, require_whole, warn
from gd_core.problem.problem import Problem
from gd_core.theory.stability import stability

MAX_ITERATIONS = 1_000_000
METHODS: dict[str, type["Method"]] = {}


@dataclass(frozen=True)
class Option:
    """A number that tunes a method. It is whole if its default is."""

    default: float
    low: float
    high: float
    label: str
    symbol: str = ""  # for sentences; none if the method's label gives the value

    def check(self, name: str, value: object) -> None:
        if isinstance(self.default, int):
            require_whole(name, value, int(self.low), int(self.high))
        require_number(name, value, self.low, self.high, f"from {self.low:g} to {self.high:g}")


def option(default: float, low: float, high: float, label: str, symbol: str = "") -> Any:
    return field(default=default, metadata={"option": Option(default, low, high, label, symbol)})


@dataclass(frozen=True)
class Method(ABC):
    """The base of all methods. By default one has no limit on α and no forecast."""

    name: ClassVar[str]  # in links and in `descend`
    title: ClassVar[str]
    idea: ClassVar[str] = ""  # completes a sentence that begins with its title
    # Each coefficient has a step of its own size, so α is a distance and not a factor.
    rescales_steps: ClassVar[bool] = False
    microseconds: ClassVar[float] = 5  # for one step on a small table

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            if cls.name in METHODS:
                raise TypeError(f"There is already a method named {cls.name!r}.")
            METHODS[cls.name] = cls

    def __post_init__(self) -> None:
        for name, declared in self.declared_options().items():
            declared.check(name, getattr(self, name))

    @classmethod
    def declared_options(cls) -> dict[str, Option]:
        if not set(inspect.get_annotations(cls)) <= set(cls.__dataclass_fields__):
            raise TypeError(f"{cls.__name__} has options, so mark it @dataclass(frozen=True).")
        return {entry.name: entry.metadata["option"] for entry in fields(cls)}

    @property
    def options(self) -> dict[str, float]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    @property
    @abstractmethod
    def rule(self) -> rules.Rule: ...

    @property
    @abstractmethod
    def script(self) -> tuple[str, str]:
        """In NumPy: what comes before the loop, and step t, from 0, given `gradient`."""

    @property
    def label(self) -> str:
        return self.title

    @property
    def coasts(self) -> bool:
        """Whether earlier steps carry it on past the bottom."""
        return False

    @property
    def velocity_share(self) -> float | None:
        """μ, if its step is v ← μv + ∇J and β ← β − αv; else None. Worked steps need it."""
        return 0.0 if self.rule is rules.plain else None

    def rows_per_step(self, problem: Problem) -> int:
        return problem.n_rows

    def samples_rows(self, problem: Problem) -> bool:
        return self.rows_per_step(problem) < problem.n_rows

    def is_batch(self, problem: Problem) -> bool:
        """Whether its steps are those of batch descent, which can be forecast."""
        return self.rule is rules.plain and not self.samples_rows(problem)

    def alpha_limit(self, problem: Problem) -> float | None:
        """None for the methods that have no sharp limit."""
        return stability(problem).alpha_limit if self.is_batch(problem) else None

    def suggested_alpha(self, problem: Problem, start: Floats) -> float:
        return stability(problem).alpha_suggested

    def passes(self, problem: Problem, steps: Ints) -> Floats:
        """Passes over the data after these steps. An epoch's last batch may be short."""
        size = self.rows_per_step(problem)
        epochs, batches = np.divmod(steps, math.ceil(problem.n_rows / size))
        return np.asarray(epochs + batches * size / problem.n_rows)

    def iterations_in(self, problem: Problem, seconds: float) -> int:
        """Iterations that take about this long. From sizes, not a clock, so that runs repeat."""
        k = problem.n_parameters
        microseconds = self.microseconds + k * k / 1500
        if self.samples_rows(problem):
            rows = self.rows_per_step(problem) + (k if problem.ridge else 0)
            microseconds += (9 if problem.ridge else 4) + rows * (k + 2) / 50
        return max(1, int(min(MAX_ITERATIONS, seconds * 1e6 / microseconds)))


class Batch(Method):
    name, title = "batch", "Batch"
    script = "", "beta = beta - alpha * gradient"

    @property
    def rule(self) -> rules.Rule:
        return rules.plain


class Stochastic(Batch):
    name, title = "stochastic", "Stochastic"
    idea = "takes each step from one row"

    def rows_per_step(self, problem: Problem) -> int:
        return 1

    def suggested_alpha(self, problem: Problem, start: Floats) -> float:
        if not self.samples_rows(problem):
            return super().suggested_alpha(problem, start)
        # A small batch can be far steeper than the whole bowl: allow for the most extreme row.
        size, summary = self.rows_per_step(problem), problem.summary
        corners = problem.scale(np.array([summary.minimum, summary.maximum])[:, :-1])
        extreme = (corners**2).max(axis=0).sum() + problem.ridge / problem.n_rows
        typical = problem.bowl.curvatures[0] / (problem.weight * problem.n_rows)
        return float(0.5 / (weight(problem.cost, size) * ((size - 1) * typical + extreme)))


@dataclass(frozen=True)
class MiniBatch(Stochastic):
    name, title = "minibatch", "Mini-batch"
    idea = "takes each step from a few rows"
    batch_size: int = option(32, 1, 10**9, "Rows in a batch")

    @property
    def label(self) -> str:
        return f"{self.title} of {self.batch_size}"

    def rows_per_step(self, problem: Problem) -> int:
        return min(int(self.batch_size), problem.n_rows)


@dataclass(frozen=True)
class Momentum(Method):
    name, title = "momentum", "Momentum"
    idea = "keeps some of its last step"
    momentum: float = option(0.9, 0, 0.999999, "Momentum μ", "μ")

    @property
    def rule(self) -> rules.Rule:
        return partial(rules.heavy_ball, mu=self.momentum)

    @property
    def script(self) -> tuple[str, str]:
        step = f"velocity = {self.momentum!r} * velocity + gradient\nbeta = beta - alpha * velocity"
        return "velocity = 0", step

    @property
    def coasts(self) -> bool:
        return self.momentum > 0

    @property
    def velocity_share(self) -> float:
        return self.momentum

    def alpha_limit(self, problem: Problem) -> float:
        return (1 + self.momentum) * stability(problem).alpha_limit


class Adam(Method):
    name, title = "adam", "Adam"
    idea = "averages its gradients, and gives each coefficient its own step length"
    rescales_steps, coasts, microseconds = True, True, 12
    script = (
        "mean = square = 0",
        "mean = 0.9 * mean + (1 - 0.9) * gradient\n"
        "square = 0.999 * square + (1 - 0.999) * gradient**2\n"
        "step = (mean / (1 - 0.9 ** (t + 1))) / (np.sqrt(square / (1 - 0.999 ** (t + 1))) + 1e-8)\n"
        "beta = beta - alpha * step",
    )

    @property
    def rule(self) -> rules.Rule:
        return rules.adam

    def suggested_alpha(self, problem: Problem, start: Floats) -> float:
        # Every coefficient moves about α in a step, whatever its units. So α must suit the
        # way that there is to go, and such a step must not climb the steepest side.
        bowl = problem.bowl
        by_distance = float(abs(bowl.error(start)).max()) / 30
        steepest_step = bowl.curvatures @ abs(bowl.directions).sum(axis=0) ** 2
        slope = bowl.directions @ (bowl.curvatures * bowl.coordinates(start))
        return min(by_distance, float(abs(slope).sum() / steepest_step)) or 1e-3


def every_option() -> dict[str, Option]:
    return {n: one for kind in METHODS.values() for n, one in kind.declared_options().items()}


def make_method(method: "str | Method" = Batch.name, **options: Any) -> Method:
    """The method of that name, with those of `options` that are its own.

    Another method's options are passed over, so that one set can serve a comparison. A public
    function calls `method_asked_for` instead.
    """
    for name in options:
        if name not in every_option():
            raise DataError(
                f"There is no option {name!r}. The methods have: {', '.join(every_option())}."
            )
        every_option()[name].check(name, options[name])
    if not isinstance(method, Method):
        require_choice("method", method, METHODS)
        method = METHODS[method]()
    return replace(method, **{n: value for n, value in options.items() if n in method.options})


def method_asked_for(method: "str | Method | None" = None, **options: Any) -> Method:
    """If no method is named, the options choose it. A named one warns of another's options."""
    owners = {n: kind.name for kind in reversed(METHODS.values()) for n in kind.declared_options()}
    is_named = method is not None
    if method is None:
        method = next(filter(None, map(owners.get, options)), Batch.name)
    chosen = make_method(method, **options)
    for name in (name for name in options if name not in chosen.options):
        if not is_named:
            raise DataError(f"No method has both {' and '.join(options)}. Give one of them.")
        warn(f"{name} plays no part in method={chosen.name!r}. It belongs to {owners[name]!r}.")
    return chosen
