"""Time `read_table` against plain pandas: python -m benchmarks.reading [ROWS]"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from gd_core.data.files import read_table
from gd_core.data.limits import Limits
from gd_core.data.roles import column_roles, suggest_columns

COLUMNS = 20
SHEET_ROWS = Limits(30).cells // COLUMNS  # the most that a host takes
REPEATS = 3
ALLOWED_RATIO = 1.5  # for a CSV


def best_seconds(*tasks: Callable[[], object]) -> np.ndarray:
    """Each task's clock and processor time. They take turns, so a busy spell slows them alike."""
    seconds = np.empty((REPEATS, len(tasks), 2))
    for repeat, place in np.ndindex(REPEATS, len(tasks)):
        start = np.array([time.perf_counter(), time.process_time()])
        tasks[place]()
        seconds[repeat, place] = [time.perf_counter(), time.process_time()] - start
    return seconds.min(axis=0)


def compare(label: str, path: Path, read_plainly: Callable[[Path], object]) -> float:
    """Print both readers' times, and return their ratio by the clock."""
    plain, ours = best_seconds(lambda: read_plainly(path), lambda: read_table(path))
    print(f"{label}, {path.stat().st_size / 2**20:.0f} MB")
    for kind, theirs, own in zip(("clock", "processor"), plain, ours, strict=True):
        print(f"  {kind}: pandas {theirs:.2f} s, read_table {own:.2f} s ({own / theirs:.2f} times)")
    return float(ours[0] / plain[0])


def measure_csv(label: str, values: pd.DataFrame, path: Path) -> float:
    pyarrow.csv.write_csv(pa.Table.from_pandas(values), path)
    frame = read_table(path).frame
    assert frame.equals(values)
    ratio = compare(f"{len(values):,} × {COLUMNS}, {label}", path, pd.read_csv)
    seconds = best_seconds(lambda: column_roles(frame), lambda: suggest_columns(frame))
    roles, suggestion = 1000 * seconds[:, 0]
    print(f"  column_roles {roles:.0f} ms, suggest_columns {suggestion:.0f} ms")
    return ratio


def write_workbook(values: pd.DataFrame, path: Path) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [list(values), *values.to_numpy().tolist()]:
        sheet.append(row)
    book.save(path)


def measure_workbook(values: pd.DataFrame, path: Path) -> None:
    write_workbook(values, path)
    assert read_table(path).frame.equals(values)
    label = f"{len(values):,} × {COLUMNS}, xlsx"
    compare(label, path, lambda path: pd.read_excel(path, engine="calamine"))


def main() -> int:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    random = np.random.default_rng(0)
    values = pd.DataFrame(random.normal(size=(rows, COLUMNS))).add_prefix("x")
    regions = random.choice(["north", "south", "east"], rows)
    tables = {
        "4 decimals": values.round(4),
        "all digits": values,
        "one text column": values.round(4).assign(x0=regions),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        ratios = [measure_csv(label, table, path) for label, table in tables.items()]
        measure_workbook(values.head(SHEET_ROWS).round(4), path.with_suffix(".xlsx"))
    return 0 if max(ratios) <= ALLOWED_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
