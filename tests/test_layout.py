"""The design that docs/architecture.md describes, where an import rule cannot say it."""

import re

import pytest

from gd_core.methods import METHODS
from gd_core.problem.spec import ProblemSpec
from gd_core.running.plan import Plan
from gd_ui.session.settings import Settings, plan_of, spec_of
from tests.driving import ROOT


def files_with(pattern):
    sources = (f for f in ROOT.glob("gd_*/**/*") if f.suffix in (".py", ".js", ".css"))
    return {f.name for f in sources if re.search(pattern, f.read_text(encoding="utf-8"))}


@pytest.mark.parametrize("name", sorted(set(METHODS) - {"batch", "momentum"}))
def test_only_one_file_knows_a_methods_name(name):
    assert files_with(f'"{name}"') == {"methods.py"}


def test_undocumented_names_are_in_one_place_for_each_library():
    of_streamlit = (
        r"(from|import) (streamlit\.|starlette\.formparsers)|from streamlit |data-testid|\.st[A-Z]"
    )
    assert {name.split("_")[0] for name in files_with(of_streamlit)} == {"streamlit"}
    of_plotly = "_fullLayout|nsewdrag|annotation-text|package_data"
    assert files_with(of_plotly) == {"plotly_internals.py", "plotly_internals.js"}


def test_the_default_settings_are_the_librarys():
    assert plan_of(Settings()) == Plan()
    assert spec_of(Settings(), "y", ("x",)) == ProblemSpec("y", ("x",))
