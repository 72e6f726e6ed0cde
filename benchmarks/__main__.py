"""Every figure in docs/performance.md: `make bench`, or name some, as in `make bench ONLY=core`."""

import subprocess
import sys

for name in sys.argv[1:] or [
    "core",
    "reading",
    "checking",
    "choosing",
    "player",
    "app",
    "load",
    "hall",
    "room",
]:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
