"""Colours after Okabe and Ito, told apart with any colour vision, and their dark-theme twins."""

from dataclasses import dataclass

PAPER = "#ffffff"
INK = "#1f2933"
MUTED = "#5b6573"
GRID = "#e9ecf0"
CONTOUR = "#b4c0ce"
WASH = "rgba(0,114,178,0.045)"
SHADE = "rgba(230,159,0,0.25)"
CLEAR = "rgba(0,0,0,0)"
BLUE = "#0072b2"
RED = "#c44e00"
GREEN = "#007f5c"
PURPLE = "#a8477f"
AMBER = "#986500"
TEAL = "#00798a"
OLIVE = "#4c7d00"
VIOLET = "#6a4fc9"
PALE_BLUE, PALE_RED = "#99c7e0", "#e7b899"  # a see-through trace would slow every frame

DARK = {
    PAPER: "#11151c",
    INK: "#e6e9ee",
    MUTED: "#a3adba",
    GRID: "#242b36",
    CONTOUR: "#44526a",
    WASH: "rgba(86,180,233,0.045)",
    BLUE: "#56b4e9",
    RED: "#ff8a4c",
    GREEN: "#3dd6a5",
    PURPLE: "#e79bc5",
    AMBER: "#f0c04a",
    TEAL: "#5fe0ee",
    OLIVE: "#a8e05a",
    VIOLET: "#ab98ff",
    PALE_BLUE: "#2d556e",
    PALE_RED: "#70442f",
}


@dataclass(frozen=True)
class Pen:
    colour: str
    dash: str = "solid"
    symbol: str = "circle"


# Tighter than Plotly's own patterns, which lose the corners of a zigzag.
DASHED, DOTTED, DASH_DOT = "6px,3px", "2px,2px", "9px,2px,2px,2px"

# None is red or near it, since red means divergence alone.
PENS = (
    Pen(BLUE),
    Pen(GREEN, DASHED, "diamond"),
    Pen(PURPLE, DOTTED, "square"),
    Pen(INK, DASH_DOT, "triangle-up"),
    Pen(VIOLET, "12px,3px", "x"),
    Pen(MUTED, "4px,4px", "triangle-down"),
    Pen(TEAL, "2px,5px", "cross"),
    Pen(OLIVE, "8px,3px,2px,3px,2px,3px", "pentagon"),
)
TEST = Pen(PURPLE, DASHED, "diamond")  # whatever belongs to the held-out rows
