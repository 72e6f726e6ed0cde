"""What a page works with: the settings, and the table, problem and run that follow from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args

import gd_core as gd
from gd_core.analysis.cure import first_alpha
from gd_core.arrays import Floats
from gd_core.lazy import lazy
from gd_core.methods import Batch
from gd_core.problem.formulas import formula_of, inputs_of
from gd_core.running.plan import Plan, Stage
from gd_ui.session import shared_results, sources, state
from gd_ui.session.heavy_jobs import progress, run_within_bounds
from gd_ui.session.settings import Settings, plan_of
from gd_ui.session.visit import Visit
from gd_view.wording import labels

T = TypeVar("T")
SAMPLE_ROWS = 1_000
RACE_SHARE = 0.08  # of what one run may cost, for each run of a race


@dataclass(frozen=True)
class Lab:
    """Any property may raise DataError.

    Widgets' callbacks keep a Lab alive, so it holds nothing large: that is in the visit's slots.
    """

    settings: Settings
    visit: Visit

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
        plan = self._chosen
        return self.remember("problem", "problem", lambda: plan.pose(self._summarised[0]))

    @property
    def sample(self) -> Floats:
        """Seeded raw training rows for charts, the target last."""
        return self._summarised[1]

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

    def race(self, problem: gd.Problem | None = None, **changes: Any) -> gd.Run:
        """One of several runs: batch descent to the optimum, unless `changes` say otherwise."""
        plan = self.plan.but(**{"method": Batch.name, "stop": "auto", "decay": None} | changes)
        if problem is not None:
            plan = plan.but(scaling=problem.scaling)
        return run_within_bounds(plan, problem or self.problem, RACE_SHARE)

    def remember(self, slot: str, stage: Stage, build: Callable[[], T], *more: Hashable) -> T:
        """A result, kept until the table, the plan up to that stage, or `more` changes."""
        return self.visit.remember(slot, (self._keys[stage], more), build)

    def share(self, slot: str, stage: Stage, build: Callable[[], T], *more: Hashable) -> T:
        """Like `remember`, but on bundled data one visitor's result serves all.

        It must be small, and follow from the table and the settings alone.
        """
        if not sources.is_bundled(self.settings):
            return self.remember(slot, stage, build, *more)
        key = slot, self._keys[stage], more
        return self.remember(slot, stage, lambda: shared_results.get(key, build), *more)

    def remember_view(self, build: Callable[[], T], *more: Hashable, name: str = "") -> T:
        """The page's own result, kept until any setting or `more` changes.

        `more` and a lesson may be the visitor's own, so only a result without them is shared.
        """
        # A typed table stays in the settings for her return. If it is in use, the key has it.
        settings = replace(self.settings, table="")
        keep = self.remember if more or settings.lesson else self.share
        return keep(
            "view", "run", build, settings, build.__module__, build.__qualname__, name, *more
        )

    def pinned(self) -> Settings:
        """The settings with α spelt out, so that a link never depends on how it was chosen.

        α is the visitor's latest: it can move without the sidebar's callbacks getting a new Lab.
        """
        try:
            return replace(self.settings, alpha=state.settings().alpha or self.alpha)
        except gd.DataError:
            return self.settings

    @lazy
    def _chosen(self) -> Plan:
        return plan_of(self.settings, target=self.target, features=self.features)

    @lazy
    def _keys(self) -> dict[Stage, Hashable]:
        return {stage: (self.dataset.key, self._chosen.up_to(stage)) for stage in get_args(Stage)}

    @property
    def _summarised(self) -> tuple[gd.Problem, Floats]:
        def summarise() -> tuple[gd.Problem, Floats]:
            frame = self.dataset.table.frame
            with progress("Summarising the rows…", heavy=len(frame) * len(self.features) > 3e6):
                problem = self._chosen.summarise(frame)
            return problem, problem.require_rows("A chart").sample(SAMPLE_ROWS)

        return self.remember("summary", "rows", summarise)


def reconciled() -> Lab:
    """The visitor's lab, once settings that do not fit the table are named and dropped."""
    lab = Lab(state.settings(), state.visit())
    try:
        columns = lab.dataset.table.frame.columns
        if lab.target not in columns:
            state.notify(f"target={labels.short(lab.target)} was ignored: there is no such column.")
            state.change(target=None)
        if unknown := [n for n in lab.features if n not in columns and not formula_of(n, columns)]:
            named = labels.listed(map(labels.quoted, unknown))
            state.notify(f"features: {named} was ignored, as there is no such column.")
            state.change(features=tuple(n for n in lab.features if n not in unknown) or None)
        lab = Lab(state.settings(), state.visit())
        start, size = lab.settings.start, lab.problem.n_parameters
        if isinstance(start, tuple) and len(start) != size:
            state.notify(f"start needs {size} values, not {len(start)}, so it is back at zeros.")
            state.change(start="zeros")
    except gd.DataError:
        pass  # the page shows it
    return lab if lab.settings == state.settings() else Lab(state.settings(), state.visit())
