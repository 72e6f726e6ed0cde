"""How long Check my work takes, on usual pastes and on the longest allowed, and marking too."""

import time

import numpy as np

import gd_core as gd
from gd_core.teaching.marking import mark
from gd_core.teaching.questions import MOST_STUDENTS, Course, class_set


def pastes(random: np.random.Generator) -> dict[str, str]:
    costs = 37 * 0.93 ** np.arange(100) + 1.2
    ragged = (" ".join(f"{v:.3f}" for v in random.normal(size=1 + k % 40)) for k in range(700))
    return {
        "four wrong numbers": "0.31 0.77 0.12 0.5",
        "100 costs of another run": "\n".join(f"{cost:.6f}" for cost in costs),
        "100,000 raised digits": "²" * 100_000,
        "50,000 lines": "1\n" * 50_000,
        "700 ragged lines": "\n".join(ragged),
    }


def marking(random: np.random.Generator) -> float:
    """Seconds for the largest class, in which every answer is wrong and fits no known mistake."""
    questions = class_set([str(number) for number in range(MOST_STUDENTS)], "A set", Course())
    start = time.perf_counter()
    for question in questions.values():
        wrong = {(t, "next_beta"): [f"{v:.3f}" for v in random.normal(size=3)] for t in (1, 2)}
        mark(question, wrong, gives_benefit=True)
    return time.perf_counter() - start


def main() -> None:
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 3))
    problem = gd.Problem.from_arrays(X, X @ [1, 2, 3] + random.normal(size=300))
    for name, text in pastes(random).items():
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            gd.diagnose(problem, 0.01, text)
            seconds.append(time.perf_counter() - start)
        print(f"{name}: {np.median(seconds):.2f} s")
    print(f"marking {MOST_STUDENTS:,} wrong answers: {marking(random):.1f} s")


if __name__ == "__main__":
    main()
