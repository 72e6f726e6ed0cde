"""The caption that a saved figure carries."""

from gd_core import Problem
from gd_core.data.samples import SAMPLES
from gd_core.phrases import quoted
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DIALS, as_text
from gd_view.wording import captions


def caption_of(lab: Lab, problem: Problem | None = None, with_scaling: bool = True) -> str:
    settings = lab.settings
    if settings.data in ("typed", "upload"):
        source = quoted(settings.file) if settings.data == "upload" else "A typed table"
    elif settings.data in SAMPLES:
        source = SAMPLES[settings.data].title
    else:
        dials = [
            f"{n} {as_text(getattr(settings, n))}"
            for n in DIALS
            if getattr(settings, n) is not None
        ]
        source = f"Synthetic data ({', '.join([settings.data, *dials, f'seed {settings.seed}'])})"
    return f"{source}: {captions.of_data(problem or lab.problem, with_scaling)}"


def caption_of_the_run(lab: Lab) -> str:
    return f"{caption_of(lab)} {captions.of_run(lab.run)}"
