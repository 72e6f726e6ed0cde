"""Makes gd_ui/fonts from Streamlit's two largest fonts: python -m scripts.trim_fonts

Run it after an upgrade of Streamlit. Each copy keeps its original's file name, which holds a
digest, so it never stands in for another version.
"""

import re
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

from gd_ui import static_files, streamlit_internals

WEIGHTS = (400, 700)


def trim_serif(font: TTFont) -> None:
    """Keeps every character. Light and black weights, small capitals and the like go."""
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"]))
    cutter.options.layout_features += ["tnum"]
    cutter.populate(unicodes=font.getBestCmap())
    cutter.subset(font)
    instantiateVariableFont(font, {"wght": WEIGHTS}, inplace=True)
    # Its licence reserves the name for the original. Names 0 and 7 are the legal notices.
    for record in font["name"].names:
        if record.nameID not in (0, 7):
            record.string = re.sub("Source(?= ?Serif)", "Lab", record.toUnicode())


def trim_icons(font: TTFont, scripts: str) -> None:
    """An icon is a ligature of its name. Keeps each whose name is a string in these scripts."""
    words = set(re.findall(r"""(?:["'`]|:material/)(\w+)(?=["'`:])""", scripts))
    letters = {glyph: chr(code).lower() for code, glyph in font.getBestCmap().items() if code < 128}
    icons = {
        ligature.LigGlyph
        for lookup in font["GSUB"].table.LookupList.Lookup
        for table in lookup.SubTable
        for first, ligatures in getattr(table, "ExtSubTable", table).ligatures.items()
        for ligature in ligatures
        if "".join(letters[glyph] for glyph in [first, *ligature.Component]) in words
    }
    cutter = subset.Subsetter(subset.Options(name_IDs=["*"], layout_closure=False))
    cutter.populate(glyphs=[*letters, *icons], unicodes=range(128))
    cutter.subset(font)


def main() -> None:
    files = streamlit_internals.static_files().values()
    scripts = "".join(file.read_text(encoding="utf-8") for file in files if file.suffix == ".js")
    for old in static_files.FONTS.glob("*.woff2"):
        old.unlink()
    for start, trim in (
        ("SourceSerifVariable-Roman", trim_serif),
        ("MaterialSymbols", lambda font: trim_icons(font, scripts)),
    ):
        original: Path = next(file for file in files if file.name.startswith(start))
        font = TTFont(original, recalcTimestamp=False)
        trim(font)
        font.save(copy := static_files.FONTS / original.name)
        print(f"{original.name}: {original.stat().st_size:,} to {copy.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
