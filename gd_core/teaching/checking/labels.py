"""What the words before a number say about it. They only narrow the search; values decide."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    UNKNOWN = auto()
    COUNTER = auto()
    COEFFICIENT = auto()
    GRADIENT = auto()
    COST = auto()
    ASIDE = auto()  # a learning rate, a time, a test score: nothing to check


@dataclass(frozen=True)
class Label:
    words: str = ""
    kind: Kind = Kind.UNKNOWN
    index: int | None = None  # as written in θ₁ or w[0]
    parameter: int | None = None  # where the words name one, as "bias" does the first

    @property
    def names_one_number(self) -> bool:
        return self.kind is Kind.COST or (self.index, self.parameter) != (None, None)


# The first that is found in the words wins.
_WORDS = {
    Kind.ASIDE: r"η|eta|lr|rate|time|elapsed|seconds|val|validation|test|acc\w*"
    r"|r2|r²|r|score|mae|norm|tol\w*|seed|momentum|columns?|through|predict\w*",
    Kind.GRADIENT: r"grad\w*|deriv\w*|d ?j|d ?(?:w|b|m|c|theta|beta|θ|β)"
    r"|∇\w*|∂\w*|градиент|\w*梯度\w*",
    Kind.COST: r"cost\w*|loss\w*|j|r?mse|sse|rss|error|kosten|fehler|co[uû]t|custo|perte|p[ée]rdida"
    r"|потер\w*|ошибка|\w*(?:损失|損失|代价)\w*",
    Kind.COEFFICIENT: r"thetas?|betas?|θ|β|w|m|x|weights?|coef\w*|slopes?|param\w*"
    r"|b|c|bias|intercept|const",
}
_COUNTER = (
    r"it[eé]r\w*|epo[cq]\w*|épo\w*|steps?|it|[ikt]|schritt|итерац\w*|эпох\w*|шаг|\w*(?:迭代|轮)\w*"
)
_INTERCEPT = r"d?[bc]|bias|intercept|const"
_SLOPES = r"d?[wm]|weights?|slopes?|thetas?|betas?|θ|β"
_NOT_A_LABEL = re.compile(r"(?:stochastic |batch )?gradient descent|\b(?:np|float|tensor|array)\b")


def _has(pattern: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", words))


def plain_words(text: str) -> str:
    return " ".join(_NOT_A_LABEL.sub(" ", " ".join(re.findall(r"[^\W\d_]+|[∇∂]", text))).split())


def counts(words: str) -> bool:
    """Whether the words begin with one that counts iterations, as after "1000"."""
    return _has(_COUNTER, words.split(" ")[0])


def label_of(words: str, index: int | None, is_whole: bool, names: Mapping[str, int]) -> Label:
    """`names` gives the place of each feature's coefficient, by the feature's name."""
    if is_whole and words and counts(words.split(" ")[-1]):
        return Label(words, Kind.COUNTER)
    if (name := f"{words}{'' if index is None else index}") in names:
        return Label(name, Kind.COEFFICIENT, parameter=names[name])
    kind = next((kind for kind, pattern in _WORDS.items() if _has(pattern, words)), Kind.UNKNOWN)
    is_intercept = index is None and _has(_INTERCEPT, words) and not _has(_SLOPES, words)
    is_intercept &= kind in (Kind.COEFFICIENT, Kind.GRADIENT)
    return Label(words, kind, index, 0 if is_intercept else None)
