"""Time `read_table` against plain pandas on a clean CSV: python benchmarks/reading.py [ROWS]"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from gd_core.data.files import read_table
from gd_core.data.roles import column_roles, suggest_columns

COLUMNS = 20
REPEATS = 3
ALLOWED_RATIO = 2.5


def best_seconds(*tasks: Callable[[], object]) -> list[float]:
    """The tasks take turns, so that a busy spell slows them alike."""
    best = [float("inf")] * len(tasks)
    for _ in range(REPEATS):
        for place, task in enumerate(tasks):
            start = time.perf_counter()
            task()
            best[place] = min(best[place], time.perf_counter() - start)
    return best


def measure(label: str, values: pd.DataFrame, path: Path) -> bool:
    pyarrow.csv.write_csv(pa.Table.from_pandas(values), path)
    shares: list[float] = []
    frame = read_table(path, progress=shares.append).frame
    assert frame.equals(values)
    plain, ours, roles, suggestion = best_seconds(
        lambda: pd.read_csv(path),
        lambda: read_table(path, progress=lambda share: None),
        lambda: column_roles(frame),
        lambda: suggest_columns(frame),
    )
    print(
        f"{len(values):,} × {COLUMNS}, {label}, {path.stat().st_size / 2**20:.0f} MB: "
        f"pandas {plain:.2f} s, read_table {ours:.2f} s ({ours / plain:.2f} times, "
        f"{len(shares)} progress calls), column_roles {1000 * roles:.0f} ms, "
        f"suggest_columns {1000 * suggestion:.0f} ms"
    )
    return ours <= ALLOWED_RATIO * plain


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
        within = [measure(label, table, path) for label, table in tables.items()]
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(main())
