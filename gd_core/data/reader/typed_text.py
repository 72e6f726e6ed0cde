"""Take off what people type or paste around a table's cells. Lines keep their numbers."""

import re
from decimal import Decimal

FENCE = re.compile(r" *(```|~~~)\w*\s*")
RULE_SIGNS = "-=:+| \t\r\n"
RULE = re.compile(r"---|===|\|[ :]*-")
BRACKETED = re.compile(r" *[(\[]+([^()\[\],]*,[^()\[\]]*)[)\]]+[,;]?\s*")
LISTED = re.compile(r" *([^\W\d][\w ]{0,30}?) *[:=] *[(\[]?([-+.\d][-+.\de,; \t]*+)[)\]]?\s*")
SPACED_CELL = re.compile(r"(?<!\S)\S++(?: \S++)+")
# Web pages pad with no-break spaces; only those between thousands mean something.
PADDING = re.compile(r"(?<!\d)\xa0|\xa0(?!\d{3}(?!\d))")
# A whole cell such as -3/4. Not 1/2/2020, 01/02 or 3/2024, which are dates.
FRACTION = re.compile(
    r"(?<![^\s,;|(\[=:\"])([-+−]?)(0|[1-9]\d{0,8})/(?!(?:19|20)\d\d\b)([1-9]\d{0,8})"
    r"(?![^\s,;|)\]\"])",
    re.ASCII,
)


def with_fractions_worked_out(text: str, decimal: str | None = None) -> str:
    """For a table that was typed, where 1/2 is a half. In a file it may be a mark or a date."""
    may_have_commas = decimal == "," or re.search(r"\d,\d", text)

    def worked_out(found: re.Match[str]) -> str:
        sign = "-" if found[1] in ("-", "−") else ""
        digits = repr(int(found[2]) / int(found[3])).removesuffix(".0")
        if may_have_commas and "." in digits:  # 1125e-3 is the same under either decimal mark
            _, figures, power = Decimal(digits).as_tuple()
            digits = f"{''.join(map(str, figures))}e{power}"
        return sign + digits

    return FRACTION.sub(worked_out, text)


def without_decoration(text: str) -> str:
    """Blank out rules and code fences, and unwrap rows typed as (1, 2) or x = [1, 2, 3]."""
    if "," not in text and not re.search(r"[;\t]", text):
        text = text.replace("，", ",")  # as Chinese and Japanese keyboards type it
    lines = re.split(r"(?<=\n)", PADDING.sub(" ", text))
    lines = ["\n" if _is_rule(line) else line for line in lines]
    filled = [place for place, line in enumerate(lines) if line.strip()]
    if all(LISTED.fullmatch(lines[place]) for place in filled):
        return "".join(_unlisted(line) for line in lines)
    wrapped = {place: row[1] for place in filled if (row := BRACKETED.fullmatch(lines[place]))}
    if len(wrapped) >= max(2, len(filled) - 1):
        for place, cells in wrapped.items():
            lines[place] = cells.replace(";", ",") + "\n"
    elif _is_aligned([lines[place] for place in filled]):
        lines = [SPACED_CELL.sub(r'"\g<0>"', line) for line in lines]
    return "".join(lines)


def _is_aligned(lines: list[str]) -> bool:
    """Whether wide gaps part the columns, while single spaces belong to names like New York."""
    if any(re.search(r'["\t;|]|, ', line) for line in lines):
        return False
    widths = {len(re.split(r" {2,}", line.strip())) for line in lines}
    word_counts = {len(line.split()) for line in lines[1:]}
    return (
        len(widths) == 1
        and widths != {1}
        and word_counts != widths
        and all(re.search(r"[^\W\d]", cell) for line in lines for cell in SPACED_CELL.findall(line))
    )


def _is_rule(line: str) -> bool:
    return bool(FENCE.fullmatch(line) or (not line.strip(RULE_SIGNS) and RULE.search(line)))


def _unlisted(line: str) -> str:
    if not (row := LISTED.fullmatch(line)):
        return line
    values = row[2].strip()
    separator = r";" if ";" in values else r",?\s+" if re.search(r"\s", values) else ","
    return "\t".join([row[1], *re.split(separator, values)]) + "\n"
