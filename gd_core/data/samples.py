"""Small real data sets that ship with the package. See sample_files/CREDITS.md."""

from dataclasses import dataclass
from functools import cache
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
    about: str = ""  # where the columns' names do not say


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
    "california": Sample(
        "California housing",
        "The 1990 US census, by Pace and Barry (1997), as changed by A. Géron. Licence: CC0. "
        "AveBedrms has 207 gaps that scikit-learn's copy does not, so a model with it has "
        "other rows and other digits.",
        "MedHouseVal",
        ("MedInc", "HouseAge", "AveRooms"),
        "Each row is a district. MedHouseVal is its median house value in $100,000, and MedInc its "
        "median income in $10,000. Those that begin with Ave are averages for a household.",
    ),
    "diabetes": Sample(
        "Diabetes",
        "Efron, Hastie, Johnstone and Tibshirani (2004), as scikit-learn gives it, centred and "
        "scaled. Licence: scikit-learn's, BSD 3-Clause.",
        "target",
        ("age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6"),
        "Each row is a patient, and the target is how far the disease went in a year. bmi is body "
        "mass index, bp is blood pressure, and s1 to s6 are blood tests. Every feature comes "
        "centred and scaled, so an age of 0 is the average age.",
    ),
}


def load_sample(name: str) -> Table:
    if name not in SAMPLES:
        raise DataError(f"There is no sample called {name}. Choose from {', '.join(SAMPLES)}.")
    return Table(_read(name).copy(deep=False))


@cache
def _read(name: str) -> pd.DataFrame:
    """These files are clean, so the app starts without loading the detectors."""
    folder = files("gd_core.data") / "sample_files"
    if name != "california":
        with (folder / f"{name}.csv").open("rb") as file:
            return pd.read_csv(file, float_precision="round_trip")
    with (folder / f"{name}.csv.gz").open("rb") as file:
        census = pd.read_csv(file, compression="gzip")
    columns = {
        "MedInc": census.median_income,
        "HouseAge": census.housing_median_age,
        "AveRooms": census.total_rooms / census.households,
        "AveBedrms": census.total_bedrooms / census.households,
        "Population": census.population,
        "AveOccup": census.population / census.households,
        "Latitude": census.latitude,
        "Longitude": census.longitude,
        "MedHouseVal": census.median_house_value / 100_000,
    }
    return pd.DataFrame(columns)
