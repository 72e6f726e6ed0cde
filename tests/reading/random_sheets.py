"""Random tables as people keep them, with or without rows that summarise the others."""

import numpy as np

LABELS = ["Total", "Ergebnis", "Yhteensä", "合計", "Średnia", "Σύνολο", "All", "x̄", ""]
STATISTICS = {
    "Écart type": lambda rows: rows.std(0, ddof=1),
    "Mediana": lambda rows: np.median(rows, 0),
    "CV %": lambda rows: 100 * rows.std(0) / rows.mean(0),
    "Last year": lambda rows: 0.93 * rows.sum(0),
    "Spannweite": lambda rows: np.ptp(rows, axis=0),
}
PLACES = ["last", "first", "closing", "groups", "groups first", "groups and all", "among"]


def measurements(random, rows, columns):
    """Correlated columns with all their digits, and how many decimals a sheet shows of each."""
    values = np.exp(0.3 * (random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))))
    decimals = random.integers(0, 3, columns)
    return values * 10.0 ** (random.uniform(2, 4, columns) - decimals), decimals


def with_summaries(seed):
    """The rows of a sheet, its rows of data alone, and what was put in."""
    random = np.random.default_rng(seed)
    sizes = random.integers(3, random.choice([8, 15, 60]), random.integers(2, 7))
    stored, decimals = measurements(random, sizes.sum(), random.integers(3, 7))

    def shown(values, more=0):
        return [round(float(v), int(d) + more) for v, d in zip(values, decimals, strict=True)]

    data = [shown(row) for row in stored]
    if random.random() < 0.7:  # or else the sheet adds digits that it does not show
        stored = np.array(data)
    measure = [np.sum, np.mean][random.integers(2)]
    more, place = int(random.choice([0, 1, 2, 9])), random.choice(PLACES)
    label, has_names = str(random.choice(LABELS)), random.random() < 0.7

    def line(name, values):
        return [name, *values] if has_names else values

    def summary(rows):
        return line(label, shown(measure(rows, 0), more))

    lines, whole = [line(f"Shop {n}", row) for n, row in enumerate(data)], summary(stored)
    if place.startswith("groups"):
        for stop, size in zip(sizes.cumsum()[::-1], sizes[::-1], strict=True):
            lines.insert(stop - size * ("first" in place), summary(stored[stop - size : stop]))
    if place in ("last", "closing", "groups and all"):
        lines.append(whole)
    elif place in ("first", "among"):
        lines.insert(0 if place == "first" else len(lines) // 2, whole)
    if place == "closing":
        for name in random.permutation(list(STATISTICS))[: random.integers(1, 5)]:
            lines.append(line(str(name), shown(STATISTICS[name](stored), more)))
    header = line("name", [f"c{n}" for n in range(len(decimals))])
    return [header, *lines], data, f"{measure.__name__} {place} {label!r}"


def honest(seed):
    """A header and rows of data, of kinds in which a row often equals a sum or a mean."""
    random = np.random.default_rng(seed)
    shape = random.integers(3, random.choice([7, 15, 80])), random.integers(2, 6)
    x = np.arange(1, shape[0] + 1)[:, None]
    slopes, noise = random.integers(1, 6, shape[1]), random.normal(size=shape)
    kinds = {
        "small whole numbers": random.integers(0, random.choice([2, 4, 6, 10, 21]), shape),
        "lines": x * slopes * random.choice([1, 0.25, 500]) + random.integers(0, 3, shape[1]),
        "noisy lines": (x * slopes + noise / 2).round(random.integers(2)),
        "powers": x ** np.arange(1, shape[1] + 1),
        "doubling": np.c_[x, slopes * 2.0**x][:30],
        "drift": (50 + noise.cumsum(0) / 8).round(1),
        "repeats": (50 + 9 * noise).round(1)[np.sort(random.integers(0, shape[0], shape[0]))],
        "mostly zeros": random.poisson(0.4, shape) * slopes,
        "heavy tails": np.exp(2 + 1.5 * noise[:, :1] + noise / 3).round(),
        "measurements": measurements(random, *shape)[0].round(1),
    }
    kind = random.choice([*kinds, *["small whole numbers"] * 3])
    rows = kinds[kind].tolist()
    rows = sorted(rows, reverse=bool(seed % 2)) if random.random() < 0.3 else rows
    if random.random() < 0.2 and len(rows[0]) > 2:
        rows[random.choice([0, -1, 1])][random.integers(len(rows[0]))] = ""
    lines = [[f"c{n}" for n in range(len(rows[0]))], *rows]
    return [
        [f"Shop {n}" if n else "name", *row] for n, row in enumerate(lines)
    ] if seed % 3 else lines, kind
