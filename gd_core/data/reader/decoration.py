"""Take off what people type or paste around a table's cells. Lines keep their numbers."""

import re

FENCE = re.compile(r" *(```|~~~)\w*\s*")
RULE_SIGNS = "-=:+| \t\r\n"
RULE = re.compile(r"---|===|\|[ :]*-")
BRACKETED = re.compile(r" *[(\[]+([^()\[\],]*,[^()\[\]]*)[)\]]+[,;]?\s*")
LISTED = re.compile(r" *([^\W\d][\w ]{0,30}?) *[:=] *[(\[]?([-+.\d][-+.\de,; \t]*+)[)\]]?\s*")
# Web pages pad with no-break spaces; only those between thousands mean something.
PADDING = re.compile(r"(?<!\d)\xa0|\xa0(?!\d{3}(?!\d))")


def without_decoration(text: str) -> str:
    """Blank out rules and code fences, and unwrap rows typed as (1, 2) or x = [1, 2, 3]."""
    lines = re.split(r"(?<=\n)", PADDING.sub(" ", text))
    lines = ["\n" if _is_rule(line) else line for line in lines]
    filled = [place for place, line in enumerate(lines) if line.strip()]
    if all(LISTED.fullmatch(lines[place]) for place in filled):
        return "".join(_unlisted(line) for line in lines)
    wrapped = {place: row[1] for place in filled if (row := BRACKETED.fullmatch(lines[place]))}
    if len(wrapped) >= max(2, len(filled) - 1):
        for place, cells in wrapped.items():
            lines[place] = cells.replace(";", ",") + "\n"
    return "".join(lines)


def _is_rule(line: str) -> bool:
    return bool(FENCE.fullmatch(line) or (not line.strip(RULE_SIGNS) and RULE.search(line)))


def _unlisted(line: str) -> str:
    if not (row := LISTED.fullmatch(line)):
        return line
    values = row[2].strip()
    separator = r";" if ";" in values else r",?\s+" if re.search(r"\s", values) else ","
    return "\t".join([row[1], *re.split(separator, values)]) + "\n"
