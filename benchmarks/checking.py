"""How long Check my work takes, on usual pastes and on the longest that are allowed."""

import time

import numpy as np

import gd_core as gd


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


if __name__ == "__main__":
    main()
