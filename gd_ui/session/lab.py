"""What a page works with: the settings, and the table, problem and run that follow from them."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeVar

import gd_core as gd
from gd_core.analysis.cure import first_alpha
from gd_core.arrays import Floats
from gd_core.lazy import lazy
from gd_core.methods import Batch
from gd_core.phrases import counted, listed, quoted, short
from gd_core.problem.formulas import formula_of, inputs_of
from gd_core.problem.spec import ProblemSpec
from gd_core.running.plan import Plan
from gd_ui.resources import shared_results
from gd_ui.resources.heavy_jobs import progress, run_within_bounds
from gd_ui.resources.visit import Visit
from gd_ui.session import sources, state
from gd_ui.session.scope import WHOLE, Scope
from gd_ui.session.settings import Settings, plan_of, spec_of
from gd_view.wording import labels

T = TypeVar("T")
Depth = Literal["rows", "problem", "run"]  # what a result depends on; later choices leave it good
SAMPLE_ROWS = 1_000
RACE_SHARE = 0.08  # of what one run may cost, for each run of a race


class _Summarised(NamedTuple):
    problem: gd.Problem
    sample: Floats


@dataclass(frozen=True)
class Lab:
    """Any property may raise DataError.

    Widgets' callbacks keep a Lab alive, so it holds nothing large: that is in the visit's slots.
    """

    settings: Settings
    visit: Visit
    scope: Scope = WHOLE

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", self.scope.applied_to(self.settings))

    def uses(self, name: str) -> bool:
        return name not in self.scope.ignores

    @property
    def dataset(self) -> sources.Dataset:
        return sources.load(self.settings, self.visit)

    @property
    def target(self) -> str:
        return self.settings.target or self.dataset.target

    @property
    def features(self) -> tuple[str, ...]:
        chosen = self.dataset.features if self.settings.features is None else self.settings.features
        columns = self.dataset.table.frame.columns
        return tuple(name for name in chosen if self.target not in inputs_of([name], columns))

    @property
    def problem(self) -> gd.Problem:
        return self.remember(
            "problem", "problem", lambda: self.spec.applied_to(self._summarised.problem)
        )

    @property
    def sample(self) -> Floats:
        """Seeded raw training rows for charts, the target last."""
        return self._summarised.sample

    @lazy
    def plan(self) -> Plan:
        return self._chosen.but(alpha=self.alpha)

    @lazy
    def start(self) -> Floats:
        return self._chosen.first_beta(self.problem)

    @lazy
    def alpha(self) -> float:
        return self.settings.alpha or first_alpha(self._chosen, self.problem)

    @property
    def symbol(self) -> str:
        return labels.SYMBOLS[self.settings.symbol]

    @property
    def run(self) -> gd.Run:
        return self.remember("run", "run", lambda: run_within_bounds(self.plan, self.problem))

    def racer(self, problem: gd.Problem | None = None, **changes: Any) -> gd.Run:
        """One of several runs: batch descent to the optimum, unless `changes` say otherwise."""
        plan = self.plan.but(**{"method": Batch(), "stop": "auto", "decay": None} | changes)
        return run_within_bounds(plan, problem or self.problem, RACE_SHARE)

    def remember(self, slot: str, depth: Depth, build: Callable[[], T], *more: Hashable) -> T:
        """A result, kept until the table, the choices down to that depth, or `more` changes."""
        return self.visit.remember(slot, (self._keys[depth], more), build)

    def share(self, slot: str, depth: Depth, build: Callable[[], T], *more: Hashable) -> T:
        """Like `remember`, but on bundled data one visitor's result serves all.

        It must be small, and follow from the table and the settings alone.
        """
        if not sources.is_bundled(self.settings):
            return self.remember(slot, depth, build, *more)
        key = slot, self._keys[depth], more
        return self.remember(slot, depth, lambda: shared_results.get(key, build), *more)

    def remember_view(
        self, build: Callable[[], T], *more: Hashable, name: str = "", slot: str = "view"
    ) -> T:
        """The page's own result, kept until any setting or `more` changes.

        `more` and a lesson may be the visitor's own, so only a result without them is shared.
        """
        settings = replace(self.settings, table="")  # if a typed table is in use, the key has it
        keep = self.remember if more or settings.lesson else self.share
        return keep(slot, "run", build, settings, build.__module__, build.__qualname__, name, *more)

    def pinned(self) -> Settings:
        """The page's settings for a link, with α spelt out so that no default decides it."""
        settings = state.settings()
        with suppress(gd.DataError):
            if settings.alpha is None and self.uses("alpha"):
                return replace(settings, alpha=self.alpha)
        return settings

    @lazy
    def spec(self) -> ProblemSpec:
        return spec_of(self.settings, self.target, self.features)

    @lazy
    def _chosen(self) -> Plan:
        return plan_of(self.settings)

    @lazy
    def _keys(self) -> dict[Depth, Hashable]:
        table, spec = self.dataset.key, self.spec
        return {
            "rows": (table, spec.of_rows),
            "problem": (table, spec),
            "run": (table, spec, self._chosen),
        }

    @property
    def _summarised(self) -> _Summarised:
        def summarise() -> _Summarised:
            with progress("Summarising the rows…", self.dataset.cells_of(self.features) > 3e6):
                problem = self.spec.of_rows.build(self.dataset.table.frame)
            return _Summarised(problem, problem.require_rows("A chart").sample(SAMPLE_ROWS))

        return self.remember("summary", "rows", summarise)


def reconciled(scope: Scope) -> Lab:
    """The visitor's lab, once settings that do not fit the table are named and dropped."""
    lab = Lab(state.settings(), state.visit(), scope)
    if not lab.uses("data"):
        return lab
    try:
        count = len(sources.load_whole(lab.settings, lab.visit).table.frame)
        if beyond := [row for row in lab.settings.left_out if row > count]:
            state.notify(f"left_out={beyond[0]} was ignored: there are {counted(count, 'row')}.")
            state.change(left_out=tuple(r for r in lab.settings.left_out if r not in beyond))
        columns = lab.dataset.table.frame.columns
        if lab.target not in columns:
            state.notify(f"target={short(lab.target)} was ignored: there is no such column.")
            state.change(target=None)
        if unknown := [n for n in lab.features if n not in columns and not formula_of(n, columns)]:
            named = listed(map(quoted, unknown))
            state.notify(f"features: {named} was ignored, as there is no such column.")
            state.change(features=tuple(n for n in lab.features if n not in unknown) or None)
        lab = Lab(state.settings(), state.visit(), scope)
        start, size = lab.settings.start, lab.problem.n_parameters
        if isinstance(start, tuple) and len(start) != size:
            state.notify(f"start needs {size} values, not {len(start)}, so it is back at zeros.")
            state.change(start="zeros")
    except gd.DataError:
        pass  # the page shows it
    fresh = Lab(state.settings(), state.visit(), scope)
    return lab if lab.settings == fresh.settings else fresh
