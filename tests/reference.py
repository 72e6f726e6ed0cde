"""Outside data with known answers. It has no clear licence, so it lives beside the project."""

import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("GD_REFERENCE", Path(__file__).parents[2] / "shared" / "reference"))


def cases(kind):
    """One pytest parameter (name, expected) per entry, or one skip where the folder is absent."""
    index = FOLDER / kind / "expected.json"
    if not index.exists():
        skip = pytest.mark.skip(reason="no reference data: set GD_REFERENCE")
        return [pytest.param(None, None, marks=skip)]
    entries = json.loads(index.read_text(encoding="utf-8"))
    return [pytest.param(name, entry, id=name) for name, entry in entries.items()]
