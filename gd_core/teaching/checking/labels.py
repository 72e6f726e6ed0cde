"""What the words before a number suggest. They are hints; the values decide."""

import re
from enum import Enum, auto
from typing import NamedTuple

FEATURE = "featurenamed"  # with its coefficient's place, it stands in for a feature's name


class Hint(Enum):
    UNKNOWN = auto()
    COUNTER = auto()
    COEFFICIENT = auto()
    GRADIENT = auto()
    COST = auto()
    OTHER = auto()  # a result, but of something else: a test score, a norm, a prediction
    SETTING = auto()  # no result at all: a learning rate, a time


class Label(NamedTuple):
    words: str = ""
    hint: Hint = Hint.UNKNOWN
    subscript: int | None = None  # as written in θ₁ or w[0]
    place: int | None = None  # where the words name one coefficient, as "bias" does the first


# The first that is found in the words wins.
_WORDS = {
    Hint.SETTING: r"η|eta|lr|rate|time|elapsed|seconds|tol\w*|seed|momentum|^n$",
    Hint.OTHER: r"val|valid\w*|test\w*|acc\w*|r|score|mae|norm|predict\w*"
    r"|avg|average|best|delta|change",
    Hint.GRADIENT: r"grad\w*|deriv\w*|d ?j|d ?(?:w|b|m|c|theta|beta|θ|β)|∇\w*|∂\w*"
    r"|градиент|\w*梯度\w*",
    Hint.COST: r"cost\w*|loss\w*|j|r?mse|sse|rss|error|kosten|fehler|verlust|co[uû]t|custo|perte"
    r"|p[ée]rdida|потер\w*|ошибка|\w*(?:损失|損失|代价)\w*",
    Hint.COEFFICIENT: r"thetas?|betas?|θ|β|w|m|weights?|coef\w*|slopes?|param\w*"
    r"|b|c|bias|intercept|const",
}
ITERATION = Label("iteration", Hint.COUNTER)
FINAL = r"final\w*|last|end|result\w*|learn(?:ed|t)|trained|fitted|found|optim\w+|converged"
_COUNTER = (
    r"it[eé]r\w*|epo[cq]\w*|épo\w*|steps?|it|[ikt]|schritt|итерац\w*|эпох\w*|шаг|\w*(?:迭代|轮)\w*"
)
_INTERCEPT = r"d?[bc]|bias|intercept|const"
_SLOPES = r"d?[wm]|weights?|slopes?|thetas?|betas?|θ|β"
_NOT_A_LABEL = re.compile(r"(?:stochastic |batch )?gradient descent|\b(?:np|float|tensor|array)\b")


def has_word(pattern: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w)(?:{pattern})(?!\w)", words))


def plain_words(text: str) -> str:
    """The last few, which are those that can name a number."""
    words = " ".join(re.findall(r"[^\W\d_]+|[∇∂]", text[-80:]))
    return " ".join(_NOT_A_LABEL.sub(" ", words).split())


def counts(word: str) -> bool:
    return bool(re.fullmatch(_COUNTER, word))


def label_of(words: str, subscript: int | None, is_whole: bool) -> Label:
    if is_whole and counts(words.rpartition(" ")[2]):
        return Label(words, Hint.COUNTER)
    hint = next(
        (hint for hint, pattern in _WORDS.items() if has_word(pattern, words)), Hint.UNKNOWN
    )
    if words.endswith(FEATURE) and hint is not Hint.GRADIENT:
        return Label(words, Hint.COEFFICIENT, subscript, subscript)
    is_intercept = (
        subscript is None and has_word(_INTERCEPT, words) and not has_word(_SLOPES, words)
    )
    names_it = is_intercept and hint in (Hint.COEFFICIENT, Hint.GRADIENT)
    return Label(words, hint, subscript, 0 if names_it else None)
