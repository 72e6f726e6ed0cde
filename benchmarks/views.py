"""Every view and download on four tables, each from the table alone: python -m benchmarks.views"""

import logging
import sys
import time

from tests.every_job import every_job, peak_megabytes, table

TABLES = {  # rows, numeric features, and the levels of one category
    "small": (500, 6, 4),
    "long": (100_000, 20, 0),
    "wide": (5_000, 200, 0),
    "category": (100_000, 3, 400),
}
SHOWN = 6


def main(*only: str) -> None:
    logging.disable(logging.WARNING)  # AppTest has no session between its runs, and says so
    for name in only or TABLES:
        found = []
        for job, do in every_job(table(*TABLES[name])):
            began = time.perf_counter()
            peak = peak_megabytes(do)
            found.append((time.perf_counter() - began, peak, job))
        print(f"{name} {TABLES[name]}: the slowest and the largest of {len(found)} jobs")
        largest = max(found, key=lambda one: one[1])
        for seconds, peak, job in [*sorted(found, reverse=True)[:SHOWN], largest]:
            print(f"  {seconds:5.2f} s {peak:4.0f} MB  {job}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
