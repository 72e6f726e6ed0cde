"""The caption that a saved figure carries."""

from gd_core import Problem
from gd_core.data.samples import SAMPLES
from gd_core.phrases import quoted, rows_named
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DIALS, Settings, as_text
from gd_view.wording import captions


def source_of(lab: Lab) -> str:
    rows = lab.settings.left_out
    return _table_of(lab.settings) + (f" without {rows_named(rows)}" if rows else "")


def _table_of(settings: Settings) -> str:
    if settings.data in ("typed", "upload"):
        return quoted(settings.file) if settings.data == "upload" else "A typed table"
    if settings.data in SAMPLES:
        return SAMPLES[settings.data].title
    turned = {name: getattr(settings, name) for name in DIALS}
    dials = [f"{name} {as_text(value)}" for name, value in turned.items() if value is not None]
    return f"Synthetic data ({', '.join([settings.data, *dials, f'seed {settings.seed}'])})"


def caption_of(lab: Lab, problem: Problem | None = None, with_scaling: bool = True) -> str:
    return f"{source_of(lab)}: {captions.of_data(problem or lab.problem, with_scaling)}"


def caption_of_the_run(lab: Lab) -> str:
    return f"{caption_of(lab)} {captions.of_run(lab.run)}"
