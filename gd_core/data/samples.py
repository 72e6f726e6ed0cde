"""Small real data sets that ship with the package. See sample_files/CREDITS.md."""

from dataclasses import dataclass
from importlib.resources import files

import pandas as pd

from gd_core.data.table import Table
from gd_core.errors import DataError


@dataclass(frozen=True)
class Sample:
    title: str
    credit: str
    target: str
    features: tuple[str, ...]


SAMPLES: dict[str, Sample] = {
    "penguins": Sample(
        "Palmer penguins",
        "Kristen Gorman and Palmer Station LTER, published by Horst, Hill and Gorman (2020). "
        "Licence: CC0.",
        "body_mass_g",
        ("bill_length_mm", "bill_depth_mm", "flipper_length_mm"),
    ),
    "auto-mpg": Sample(
        "Auto MPG",
        "R. Quinlan (1993), UCI Machine Learning Repository, without the 6 cars that have no "
        "horsepower. Licence: CC BY 4.0.",
        "mpg",
        ("horsepower", "weight", "model_year"),
    ),
    "longley": Sample(
        "Longley employment",
        "J. W. Longley (1967), Journal of the American Statistical Association. Public domain.",
        "employed",
        ("gnp_deflator", "gnp", "unemployed", "armed_forces", "population", "year"),
    ),
}


def load_sample(name: str) -> Table:
    if name not in SAMPLES:
        raise DataError(f"There is no sample called {name}. Choose from {', '.join(SAMPLES)}.")
    # These files are clean, so the app starts without loading the detectors.
    with (files("gd_core.data") / "sample_files" / f"{name}.csv").open("rb") as file:
        return Table(pd.read_csv(file))
