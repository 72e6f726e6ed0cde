"""The `gd-lab` command: `streamlit run`, set up for one's own machine."""

import os
import runpy
import sys
from pathlib import Path

# The configuration file is the one for hosts. Streamlit's own variables override it, and any
# option on the command line overrides them.
OWN_MACHINE = {
    "STREAMLIT_SERVER_ADDRESS": "localhost",
    "STREAMLIT_SERVER_MAX_UPLOAD_SIZE": "500",
}


def app_path() -> Path:
    installed = Path(__file__).parent / "site" / "app.py"
    return installed if installed.exists() else Path(__file__).parents[1] / "app.py"


def main() -> None:
    for name, value in OWN_MACHINE.items():
        os.environ.setdefault(name, value)
    sys.argv = ["streamlit", "run", str(app_path()), *sys.argv[1:]]
    runpy.run_module("streamlit", run_name="__main__")


if __name__ == "__main__":
    main()
