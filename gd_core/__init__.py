"""Gradient descent on multiple linear regression. docs/library.md shows how to use it."""

from gd_core.analysis.assumptions import Assumptions, assumptions
from gd_core.analysis.cross_validation import CrossValidation, cross_validate
from gd_core.analysis.inference import inference, prediction_intervals
from gd_core.analysis.penalties import lasso
from gd_core.analysis.scores import scores
from gd_core.data.files import read_table
from gd_core.data.table import Table
from gd_core.errors import DataError, DataWarning
from gd_core.problem.model import Model, solve
from gd_core.problem.problem import Problem
from gd_core.running.execute import descend
from gd_core.running.run import Run
from gd_core.running.verdict import Verdict
from gd_core.teaching.checking.diagnosis import diagnose
from gd_core.teaching.checking.findings import Diagnosis
from gd_core.theory.closed_form import forecast
from gd_core.theory.stability import Stability, stability

__all__ = [
    "Assumptions",
    "CrossValidation",
    "DataError",
    "DataWarning",
    "Diagnosis",
    "Model",
    "Problem",
    "Run",
    "Stability",
    "Table",
    "Verdict",
    "assumptions",
    "cross_validate",
    "descend",
    "diagnose",
    "forecast",
    "inference",
    "lasso",
    "prediction_intervals",
    "read_table",
    "scores",
    "solve",
    "stability",
]
