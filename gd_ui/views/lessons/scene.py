"""A scene as it is written, and the runs and figures that it stands for."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any
from urllib.parse import parse_qs

import gd_core as gd
from gd_core.cost import gradient, weight
from gd_ui.session.lab import Lab
from gd_ui.session.settings import Settings, from_link
from gd_ui.session.visit import Visit
from gd_view.wording.numbers import number, roughly

_KEPT_WHEN_EXPLORING = ("cost", "ddof", "symbol", "decimals", "present", "table", "scene", "reveal")


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    link: str
    picture: list[str]
    symbols: list[str]
    text: str
    question: str
    choices: list[str]
    answer: int
    reveal: str
    runs: list[dict[str, Any]]
    formula: str = ""
    by_hand: bool = False  # the line can be dragged, and descent sets off from there
    explore: dict[str, str] = field(default_factory=lambda: {"page": "descend", "link": ""})

    def settings(self, more: str = "") -> Settings:
        settings, notices = from_link(parse_qs(f"{self.link}&{more}"))
        if notices:
            raise ValueError(f"{self.title}: {notices[0]}")
        return settings

    def play(self, start: tuple[float, ...] | None = None) -> list[gd.Run]:
        every = (self.settings(run.get("link", "")) for run in self.runs)
        return [Lab(replace(one, start=start or one.start), Visit()).run for one in every]

    def to_explore(self, own: Settings) -> Settings:
        """The scene under the visitor's conventions, with the α that takes the same steps."""
        settings = self.settings(self.explore["link"])
        rows = Lab(settings, Visit()).problem.n_rows
        factor = weight(settings.cost, rows) / weight(own.cost, rows)

        def converted(alpha: float) -> float:
            return float(f"{alpha * factor:.12g}")

        return replace(
            settings,
            **{name: getattr(own, name) for name in _KEPT_WHEN_EXPLORING},
            alpha=settings.alpha and converted(settings.alpha),
            alphas=settings.alphas and tuple(map(converted, settings.alphas)),
            max_iter=None,  # a budget that suits the scene would only get in the way
        )


_WRITTEN = tomllib.loads(Path(__file__).with_name("scenes.toml").read_text(encoding="utf-8"))
SCENES = [Scene(**scene) for scene in _WRITTEN["scene"]]


def figures_of(run: gd.Run) -> dict[str, Any]:
    """What a scene's words may quote and its claims may test."""
    problem = run.problem
    return {
        "verdict": run.verdict,
        "rows": problem.n_rows,
        "iterations": run.iterations,
        "passes": run.passes[-1],
        "needed": gd.forecast(problem, run.alpha, run.betas[0]),
        "limit": gd.stability(problem).alpha_limit,
        "first_cost": run.costs[0],
        "cost": run.costs[-1],
        "lowest": problem.bowl.lowest,
        "cost_ratio": run.costs[-1] / run.costs[0],
        "over_lowest": run.costs[-1] / problem.bowl.lowest,
        "gap": run.gap,
        "slope": gradient(*problem.compact, run.betas[0], problem.cost, problem.n_rows)[-1],
        "first_step": run.betas[min(1, run.iterations), -1],
    }


def filled(text: str, runs: list[gd.Run]) -> str:
    return text.format_map(
        {
            f"{letter}_{name}": roughly(value) if name == "needed" else number(value)
            for letter, run in zip(ascii_lowercase, runs, strict=False)
            for name, value in figures_of(run).items()
            if name != "verdict" and value is not None
        }
    )
