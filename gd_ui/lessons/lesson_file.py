"""Lessons as TOML, in a file or a link. It is untrusted text: bounded, checked and never run."""

import base64
import re
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, asdict, fields, replace
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qs

import tomli_w

from gd_core import DataError
from gd_core.data.reader.decoding import to_utf8
from gd_core.phrases import quoted
from gd_ui.layout.site_map import view_shown, views
from gd_ui.lessons.backslashes import doubled, restored
from gd_ui.lessons.figures import FIGURES, QUOTED
from gd_ui.lessons.kinds import fault_of_its_kind
from gd_ui.lessons.scene import Destination, Goal, Scene, SceneRun
from gd_ui.links import released
from gd_ui.links.format import LINK_NAMES, from_link
from gd_ui.links.old_lessons import migrated
from gd_ui.session.settings import MOST_SCENES
from gd_view.wording.symbols import MEANINGS

T = TypeVar("T")
VERSION = 4
MOST_BYTES, MOST_TABLE = 1_000_000, 20_000
_MOST_UNPACKED = 60_000
_MOST_DOTS, _MOST_PARTS = 1_000, 10_000
_STRINGS_AND_COMMENTS = re.compile(
    r"""\"\"\"(?:\\.|[^\\"]|"(?!""))*+"{0,5}|'''(?:[^']|'(?!''))*+'{0,5}"""
    r"""|"(?:\\.|[^\\"\n])*+"?|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
MOST_RUNS, MOST_CHOICES = 4, 6
CHARTS: tuple[str, ...] = (
    "fit",
    "cost",
    "log",
    "path",
    "paths",
    "parabola",
    "gap",
    "coefficients",
    "bowls",
)
CHARTS += ("squares", "bowl", "arrow", "plane", "ranges", "curves", "parabolas", "turns")
_LONGEST = {"table": MOST_TABLE, "link": 12_000, "text": 1_000, "reveal": 1_000}  # others: 300
_LISTS = {"choices": MOST_CHOICES, "why": MOST_CHOICES, "picture": 3, "symbols": 12, "bugs": 4}
# Nothing that could leave the formula for Markdown, define a macro or name an address.
_UNSAFE_TEX = re.compile(
    r"[$`\r\n]|\\(?:[gex]?def|let|futurelet|\w*newcommand|provide|href|url|include|html)"
)


@cache
def built_in() -> tuple[Scene, ...]:
    return read_lesson(Path(__file__).with_name("scenes.toml").read_bytes())


def read_lesson(content: bytes) -> tuple[Scene, ...]:
    if len(content) > MOST_BYTES:
        raise DataError(f"A lesson may be {MOST_BYTES // 10**6} MB at most.")
    written = _parsed(content)
    version, scenes = written.pop("version", None), written.pop("scene", None)
    if version not in range(1, VERSION + 1):
        is_newer = isinstance(version, int) and version > VERSION
        raise DataError(
            "It needs a newer lab." if is_newer else f"It must begin with version = {VERSION}."
        )
    if written:
        raise DataError(f"{quoted(next(iter(written)))} belongs under a [[scene]] line.")
    if not isinstance(scenes, list) or not 0 < len(scenes) <= MOST_SCENES:
        raise DataError(
            f"A lesson has from 1 to {MOST_SCENES} scenes, each under a [[scene]] line."
        )
    checked = []
    for number, scene in enumerate(scenes, 1):
        with _within(f"Scene {number}", ", "):
            made = scene_of(scene)
            link = migrated(made.page, made.link, int(version), bool(made.picture))
            checked.append(replace(made, link=link))
    return tuple(checked)


def _parsed(content: bytes) -> dict[str, Any]:
    try:
        text = bytes(to_utf8(content, None, None)[0]).decode()
    except DataError:
        raise DataError("It is not a lesson, which is text in TOML.") from None
    # The parser's time and memory grow with the square of a dotted key's length.
    structure = _STRINGS_AND_COMMENTS.sub("", text)
    if structure.count(".") > _MOST_DOTS or sum(map(structure.count, "=[{,")) > _MOST_PARTS:
        raise DataError("It is not a lesson: it has far more fields than a lesson can.")
    try:
        return tomllib.loads(_STRINGS_AND_COMMENTS.sub(lambda found: doubled(found[0]), text))
    except (ValueError, RecursionError) as error:
        raise DataError(f"It is not a lesson in TOML: {str(error)[:200]}.") from None


def lesson_text(scenes: Sequence[Scene]) -> str:
    parts = [f"# A lesson for Gradient Descent Lab.\nversion = {VERSION}\n"]
    for scene in scenes:
        text = tomli_w.dumps({"scene": written_fields(scene)}, multiline_strings=True)
        parts.append("[[scene]]" + text.removeprefix("[scene]"))
    return "\n".join(parts)


def packed(scenes: Sequence[Scene]) -> str:
    """For a link, where it also keeps the answer from being read off the address."""
    return (
        base64.urlsafe_b64encode(zlib.compress(lesson_text(scenes).encode(), 9))
        .decode()
        .rstrip("=")
    )


@lru_cache(maxsize=16)  # a class opens one link, which is read again at every click
def unpacked(text: str) -> tuple[Scene, ...]:
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_UNPACKED)
    except (ValueError, zlib.error):
        content = b""
    if not content or not inflater.eof:
        raise DataError("It was cut short or changed on its way. Ask for the link again.")
    return read_lesson(content)


def scene_of(written: Any) -> Scene:
    """Raises DataError, which names the field."""
    scene = _made(Scene, written)
    if fault := fault_of_its_kind(scene):
        raise DataError(fault)
    with _within("question"):
        _require(
            bool(scene.question) or (scene.kind != "guess" and not scene.choices), "it is missing"
        )
    with _within("ask"):
        _require(scene.ask in ("", "alpha", "line"), "choose alpha or line, or leave it out")
        _require(
            scene.ask != "line" or scene.by_hand or bool(scene.choices) or scene.kind != "guess",
            "a reader alone answers a line by dragging it, so add by_hand = true and a picture",
        )
    if scene.choices or not (scene.ask or scene.kind != "guess"):
        with _within("choices"):
            different = len(set(scene.choices)) == len(scene.choices) > 1
            _require(
                different, "give two or more, all different" if scene.choices else "it is missing"
            )
        with _within("answer"):
            _require(bool(scene.answer), "it is missing")
            _require(scene.answer in scene.choices, "it must be one of the choices, word for word")
    with _within("why"):
        _require(len(scene.why) in (0, len(scene.choices)), "give one for each choice, in order")
    with _within("formula"):
        _require(
            not _UNSAFE_TEX.search(scene.formula), "write one line of TeX, with no $, macro or link"
        )
    for name, known in (("picture", CHARTS), ("symbols", MEANINGS)):
        with _within(name):
            _require(set(getattr(scene, name)) <= set(known), f"choose from {', '.join(known)}")
    with _within("by_hand"):
        _require(
            not scene.by_hand or (bool(scene.picture) and len(scene.runs) == 1),
            "it needs a picture and one run",
        )
    for name in ("text", "reveal"):
        for found in QUOTED.finditer(getattr(scene, name)):
            with _within(name):
                _require(
                    ord(found["run"]) - ord("a") < len(scene.runs),
                    f"there is no run for {found[0]}",
                )
                _require(found["figure"] in FIGURES, f"{found[0]} is none of {', '.join(FIGURES)}")
    with _within("link"):
        page, settings = scene.opened(scene.page)
        _require(
            settings.tab in (None, *views()[page]), f"{page} has no tab {quoted(settings.tab)}"
        )
        _require(
            bool(scene.picture or view_shown(page, settings).picture), "that view has no picture"
        )
    return scene


def _made(kind: type[T], written: Any) -> T:
    _require(isinstance(written, dict), "write it as fields, such as name = “value”")
    known = {entry.name: entry for entry in fields(kind)}  # type: ignore[arg-type]
    for name in written:
        with _within(quoted(name)):
            alike = "".join(f"; is it {one}?" for one in get_close_matches(name[:40], known, 1))
            _require(name in known, f"there is no such field{alike}")
    values = {}
    for name, entry in known.items():
        with _within(name):
            is_needed = entry.default is MISSING and entry.default_factory is MISSING
            _require(not is_needed or written.get(name) not in (None, ""), "it is missing")
            if name in written:
                values[name] = _value(name, written[name])
    return kind(**values)


def _value(name: str, value: Any) -> Any:
    if name == "explore":
        return _made(Destination, value)
    if name in ("by_hand", "claims"):
        _require(
            isinstance(value, bool if name == "by_hand" else dict),
            "that is the wrong kind of value",
        )
        return value
    if name == "most":
        _require(type(value) in (int, float) and abs(value) < 1e300, "it must be a number")
        return float(value)
    if name in ("runs", "goals") or name in _LISTS:
        most = _LISTS.get(name, MOST_RUNS)
        _require(
            isinstance(value, list | tuple) and 0 < len(value) <= most,
            f"give a list of 1 to {most}",
        )
        kind = {"runs": SceneRun, "goals": Goal}.get(name)
        return tuple(_made(kind, one) if kind else _value("", one) for one in value)
    most = _LONGEST.get(name, 300)
    _require(isinstance(value, str), "it must be text, in quotes")
    _require(len(value) <= most, f"it may have {most:,} characters, not {len(value):,}")
    if name == "page":
        pages = [page for page in released.LEADS if page != "lessons"]
        _require(value in pages, f"choose from {', '.join(pages)}")
    if name == "link":
        _check_link(value)
    return value if name in ("link", "table") else restored(value, name == "formula")


def _check_link(link: str) -> None:
    parameters = parse_qs(link, keep_blank_values=True)
    names = LINK_NAMES - {"lesson"} | set(released.NAMES)
    for name in parameters:
        _require(
            name in names, f"{quoted(name)} is no setting; give the part of a link after its ?"
        )
    settings, notices = from_link(parameters)
    _require(
        not notices,
        "".join(notices[:1]).replace("The link's ", "").replace(" was ignored", " is wrong"),
    )
    _require(settings.data != "upload", "an upload does not travel; put a small table in “table”")


def written_fields(made: Any) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    plain = asdict(made)
    for entry in fields(made):
        if getattr(made, entry.name) == entry.default:
            del plain[entry.name]
    if "runs" in plain:
        plain["runs"] = [
            {k: v for k, v in run.items() if v and k != "claims"} for run in plain["runs"]
        ]
    if "goals" in plain:
        plain["goals"] = [written_fields(goal) for goal in made.goals]
    return plain


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise DataError(problem if problem.endswith((".", "?")) else f"{problem}.")


@contextmanager
def _within(place: str, joint: str = ": ") -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{place}{joint}{error}") from None
