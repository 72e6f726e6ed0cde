import re
import subprocess
import sys

import pytest

from tests.driving import ROOT


def test_the_librarys_examples_run_in_order(tmp_path):
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) >= 5
    program = "\n".join([f"import sys; sys.path.insert(0, {str(ROOT)!r})", *examples])
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(
        r"\]\((?!http)([^)#]+)", re.sub("`.*?`", "", page.read_text(encoding="utf-8"))
    )
    assert [target for target in targets if not (page.parent / target).exists()] == []
