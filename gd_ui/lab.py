"""What a page works with: the settings, and the table, problem and run that follow from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.cure import gentle_alpha, round_down
from gd_core.lazy import lazy
from gd_core.start import starting_point
from gd_ui import sources, state
from gd_ui.settings import Settings
from gd_ui.wording import labels
from gd_ui.work import Outcome, bounded_run, method_of, progress

T = TypeVar("T")
SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Lab:
    """Any property may raise DataError.

    Widgets' callbacks keep a Lab alive, so it holds nothing large: that is in the session's slots.
    """

    settings: Settings

    @property
    def dataset(self) -> sources.Dataset:
        return sources.load(self.settings)

    @property
    def target(self) -> str:
        return self.settings.target or self.dataset.target

    @property
    def features(self) -> tuple[str, ...]:
        chosen = self.dataset.features if self.settings.features is None else self.settings.features
        return tuple(name for name in chosen if name != self.target)

    @property
    def problem(self) -> gd.Problem:
        s = self.settings
        return state.remember(
            "problem",
            self.problem_key,
            lambda: replace(
                self._summarised[0],
                scaling=s.scaling,
                ddof=s.ddof,
                intercept=s.intercept,
                cost=s.cost,
            ),
        )

    @property
    def sample(self) -> Floats:
        """Seeded raw training rows for charts, the target last."""
        return self._summarised[1]

    @lazy
    def start(self) -> Floats:
        return starting_point(self.problem, self.settings.start, self.settings.seed)

    @lazy
    def alpha(self) -> float:
        if self.settings.alpha is not None:
            return self.settings.alpha
        method = method_of(self.settings)
        if method.name == "adam" or method.samples_rows(self.problem):
            return round_down(method.suggested_alpha(self.problem, self.start))
        return gentle_alpha(self.problem)

    @property
    def symbol(self) -> str:
        return labels.SYMBOLS[self.settings.symbol]

    @property
    def outcome(self) -> Outcome:
        s = self.settings
        method = s.method, s.batch_size, s.momentum
        key = self.problem_key, self.alpha, method, s.start, s.seed, s.stop, s.tol, s.max_iter
        return state.remember("run", key, lambda: bounded_run(self.problem, s, self.alpha))

    @lazy
    def rows_key(self) -> Hashable:
        s = self.settings
        return self.dataset.key, self.target, self.features, s.test_share, s.test_share and s.seed

    @lazy
    def problem_key(self) -> Hashable:
        s = self.settings
        return self.rows_key, s.scaling, s.ddof, s.intercept, s.cost

    def remember(self, build: Callable[[], T], *more: Hashable) -> T:
        """The page's own result, kept until a setting or `more` changes."""
        key = self.dataset.key, self.settings, build.__module__, build.__qualname__, more
        return state.remember("page", key, build)

    def pinned(self) -> Settings:
        """The settings with α spelt out, so that a link never depends on how it was chosen."""
        try:
            return replace(self.settings, alpha=self.alpha)
        except gd.DataError:
            return self.settings

    @property
    def _summarised(self) -> tuple[gd.Problem, Floats]:
        """The only pass over the rows. α, scaling, start and stopping all reuse it."""

        def summarise() -> tuple[gd.Problem, Floats]:
            frame, s = self.dataset.table.frame, self.settings
            with progress("Summarising the rows…", heavy=len(frame) * len(self.features) > 3e6):
                problem = gd.Problem.from_frame(
                    frame, self.target, self.features, test_share=s.test_share, seed=s.seed
                )
            return problem, problem.require_rows("A chart").sample(SAMPLE_ROWS)

        return state.remember("summary", self.rows_key, summarise)


def reconciled() -> Lab:
    """The visitor's lab, once settings that do not fit the table are named and dropped."""
    lab = Lab(state.settings())
    try:
        columns = lab.dataset.table.frame.columns
        if lab.target not in columns:
            state.notify(f"target={labels.short(lab.target)} was ignored: there is no such column.")
            state.change(target=None)
        if unknown := [name for name in lab.features if name not in columns]:
            named = labels.listed(map(labels.quoted, unknown))
            state.notify(f"features: {named} was ignored, as there is no such column.")
            state.change(features=tuple(n for n in lab.features if n in columns) or None)
        lab = Lab(state.settings())
        start, size = lab.settings.start, lab.problem.n_parameters
        if isinstance(start, tuple) and len(start) != size:
            state.notify(f"start needs {size} values, not {len(start)}, so it is back at zeros.")
            state.change(start="zeros")
    except gd.DataError:
        pass  # the page shows it
    return lab if lab.settings == state.settings() else Lab(state.settings())
