"""The course as it was released in version 3 of the format, where every scene is a guess."""

from pathlib import Path

import gd_ui.views  # noqa: F401
from gd_ui.lessons.lesson_file import read_lesson

OLD_COURSE = read_lesson(Path(__file__).with_name("lesson_of_version_3.toml").read_bytes())
