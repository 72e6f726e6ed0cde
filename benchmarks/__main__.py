"""Every figure in docs/performance.md: `make bench`, or name some, as in `make bench ONLY=core`."""

import subprocess
import sys

SECTIONS = [
    "core",
    "reading",
    "reading_memory",
    "views",
    "checking",
    "choosing",
    "player",
    "app",
    "first_visit",
    "load",
    "hall",
    "room",
]
failures = 0
for name in sys.argv[1:] or SECTIONS:
    print(f"\n== {name}", flush=True)
    failures += bool(
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode
    )
sys.exit(failures)
