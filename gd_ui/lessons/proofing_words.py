"""Words and formulas that would reach the wall, but not as their writer meant them."""

import re
from collections.abc import Iterator

from gd_core.phrases import quoted
from gd_ui.lessons.backslashes import has_lost_one
from gd_ui.lessons.figures import FIGURES, QUOTED
from gd_ui.lessons.scene import Scene

_COMMAND = re.compile(r"\\(?:([A-Za-z]+)|.)")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_PAIRS = {"{": "}", r"\left": r"\right", r"\begin": r"\end"}
# The wall's typesetter knows these, and the one that can be asked here does not.
_ALSO_KNOWN = re.compile(
    "[NRZ]|Alpha|Beta|Chi|Epsilon|Eta|Kappa|Mu|Nu|Rho|Tau|Zeta|[lr]arr|[Rr]eals|text[a-z]+|end"
    "|hline|hdashline|newline|nolimits|nonumber|notag|allowbreak|enskip|empty|red|green|blue"
)


def faults_of_words(scene: Scene) -> Iterator[str]:
    """Each begins with its field."""
    plain = {name: [getattr(scene, name)] for name in ("title", "text", "question", "reveal")}
    plain |= {"choices": [*scene.choices], "why": [*scene.why]}
    plain["runs"] = [run.name for run in scene.runs]
    plain["goals"] = [words for goal in scene.goals for words in (goal.task, goal.hint)]
    for name, texts in plain.items():
        if fault := _of_plain_text(" ".join(texts), has_figures=name in ("text", "reveal")):
            yield f"{name}: {fault}"
    if fault := _of_a_formula(scene.formula):
        yield f"formula: {fault}"
    if has_lost_one(scene.table):
        yield "table: a backslash in double quotes was lost. Put the table between ''' and '''."


def _of_plain_text(text: str, has_figures: bool) -> str:
    for name in filter(None, _COMMAND.findall(text)):
        if len(name) > 1 and _is_tex(name):
            return (
                f"\\{name} will show as it is typed. Only the formula is TeX, "
                "so write the sign itself here, such as α or β."
            )
    for found in () if has_figures else QUOTED.finditer(text):
        if found["figure"] in FIGURES:
            return f"{found[0]} will show as it is typed. Only text and reveal quote figures."
    return _of_unprintables(text)


def _of_a_formula(formula: str) -> str:
    tokens = re.findall(r"\\[A-Za-z]+|\\.|[{}%]", formula)
    if "%" in tokens:
        return r"% hides the rest of the formula. Write \%."
    for opening, closing in _PAIRS.items():
        if tokens.count(opening) != tokens.count(closing):
            return f"each {opening} needs its {closing}."
    for name in filter(None, _COMMAND.findall(re.sub(r"\t(?=[a-z]{2})", r"\\t", formula))):
        if not _is_tex(name):
            return f"is {quoted(chr(92) + name)} misspelt? An unknown command shows in red."
    return _of_unprintables(formula)


def _of_unprintables(text: str) -> str:
    return "it has a character that cannot be shown." if _UNPRINTABLE.search(text) else ""


def _is_tex(name: str) -> bool:
    from latex2mathml.converter import convert

    try:
        return bool(_ALSO_KNOWN.fullmatch(name)) or "\\" not in convert(rf"\{name}{{a}}{{b}}{{c}}")
    except Exception:  # it knows the command, and wants other arguments
        return True
