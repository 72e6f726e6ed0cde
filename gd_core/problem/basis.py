"""Another basis for a model's powers and products, in which they keep their digits.

year⁵ and year⁶ differ in shape only from about the twelfth digit, so storing them loses the curve.
Newton's polynomials 1, (x − z₁), (x − z₁)(x − z₂), … span the same curves. With each knot z placed
at the row where the last polynomial is largest (Leja's order), they stay far apart on any rows.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from gd_core.arrays import EPS, Floats
from gd_core.lazy import lazy
from gd_core.problem.formulas import Factor, Formula
from gd_core.problem.rows import Rows, Term
from gd_core.problem.summary import Summary, summarise, triangle

_HIGHEST_DEGREE, _MOST_PRODUCTS = 30, 1_000  # beyond these, exact fractions take too long
Product = frozenset[tuple[Term, int]]  # of each term's Newton polynomial of that degree
Sum = dict[Product, Fraction]
_ONE: Product = frozenset()


@dataclass(frozen=True, eq=False)
class Newton:
    """Polynomial k + 1 is polynomial k × (x − knots[k]) / scales[k]."""

    knots: list[float]
    scales: list[float]
    distinct: int  # from this degree on, a polynomial is 0 in every row
    rounding: float  # how far x may have been rounded, relative to its spread

    @classmethod
    def through(cls, x: Floats, degree: int) -> "Newton":
        knots, scales, values, distinct = [], [], np.ones(len(x)), 1
        knot = float(x[abs(x - x.mean()).argmax()])
        for _ in range(degree):
            values *= _distance(x, knot)
            furthest = abs(values).argmax()
            knots.append(knot)
            scales.append(2.0 ** math.frexp(values[furthest])[1])
            values /= scales[-1]
            knot, distinct = float(x[furthest]), distinct + bool(values[furthest])
        return cls(knots, scales, distinct, 4 * EPS * float(abs(x.mean()) / (x.std() or math.inf)))

    def values(self, x: Floats) -> list[Floats]:
        found = [np.ones_like(x)]
        for knot, scale in zip(self.knots, self.scales, strict=True):
            found.append(found[-1] * (_distance(x, knot) / scale))
        return found


def _distance(x: Floats, knot: float) -> Floats:
    """0.3 and 0.1 + 0.2 are one value, and must not become a column that tells them apart."""
    distance = x - knot
    return np.where(abs(distance) <= 4 * EPS * abs(knot), 0.0, distance)


@dataclass(frozen=True, eq=False)
class Basis:
    """Each term as an exact sum of products. A term that is no polynomial stands for itself."""

    polynomials: dict[Term, Newton]  # by the term that is its column's first power
    sums: dict[Term, Sum]
    products: tuple[Product, ...]
    _made: "dict[Hashable, Columns | None]" = field(default_factory=dict)

    def values(self, products: Sequence[Product], terms: Sequence[Term], raw: Floats) -> Floats:
        """These products, for raw rows that begin with these terms."""
        factors = {
            term: self.polynomials[term].values(x) if term in self.polynomials else [x, x]
            for term, x in zip(terms, raw.T, strict=False)
        }
        found = np.ones((len(raw), len(products)), order="F")
        for column, product in zip(found.T, products, strict=True):
            for term, degree in product:
                column *= factors[term][degree]
        return found

    def added_to(self, summary: Summary, rows: Rows) -> Summary:
        """The summary of these rows, which now holds them in this basis too."""

        def in_basis(block: Floats) -> Floats:
            values = self.values(self.products, rows.terms[:-1], block)
            return np.column_stack([values, block[:, -1]])

        return replace(summary, in_basis=summarise(rows, in_basis))

    def expands(self, term: Term) -> bool:
        return self.sums[term] != {frozenset({(term, 1)}): 1}

    def columns_for(self, terms: tuple[Term, ...], intercept: bool) -> "Columns | None":
        """None if they are not all this basis's, or lack a column that they are made from."""
        if (terms, intercept) not in self._made:
            needed = {t for term in terms for one in self.sums.get(term, ()) for t, _ in one}
            is_whole = needed <= set(terms) <= set(self.sums)
            self._made[terms, intercept] = _eliminated(self, terms, intercept) if is_whole else None
        return self._made[terms, intercept]


@dataclass(frozen=True, eq=False)
class Columns:
    """One column for each term, with the same span: terms @ `in_terms` − `constants`."""

    basis: Basis
    terms: tuple[Term, ...]
    in_products: Floats
    in_terms: Floats
    constants: Floats

    def of(self, raw: Floats) -> Floats:
        used = np.flatnonzero(self.in_products.any(axis=1))
        products = [self.basis.products[j] for j in used]
        with np.errstate(over="ignore", invalid="ignore"):
            values = self.basis.values(products, self.terms, np.atleast_2d(raw))
            return (values @ self.in_products[used]).reshape(raw.shape)

    def summarised(self, summary: Summary) -> Summary:
        """Of these columns and the target. Its least and greatest values are the mean ± σ."""
        assert summary.in_basis is not None
        held, mix = summary.in_basis, np.pad(self.in_products, ((0, 1), (0, 1)))
        mix[-1, -1] = 1
        R = triangle(np.column_stack([held.R[:, 0], held.R[:, 1:] @ mix]))
        mean, sd = held.mean @ mix, np.linalg.norm(held.centred @ mix, axis=0) / math.sqrt(held.n)
        return Summary(held.n, R, held.shift @ mix, mean - sd, mean + sd)

    @lazy
    def rounding(self) -> Floats:
        """Of each column, relative to its spread, from the rounding of the table's own values."""
        known = self.basis.polynomials
        each = [sum(k * known[t].rounding for t, k in p if t in known) for p in self.basis.products]
        return np.asarray(each) @ abs(self.in_products)


def basis_of(rows: Rows, formulas: Mapping[Hashable, Formula]) -> Basis | None:
    """For these training rows. None if it would be too large."""
    terms = rows.terms[:-1]
    factors = {
        term: formulas[term.column].factors if term.column in formulas else (Factor(term.column),)
        for term in terms
        if term.level is None
    }
    firsts = {
        one.column: (term, one.centre)
        for term, (one, *others) in factors.items()
        if not (others or one.function) and one.power == 1
    }
    factors = {
        term: own
        for term, own in factors.items()
        if all(one.column in firsts and not one.function for one in own)
    }
    degrees = {
        term: max(sum(f.power for f in own if f.column == column) for own in factors.values())
        for column, (term, _) in firsts.items()
    }
    sizes = (math.prod(one.power + 1 for one in own) for own in factors.values())
    if max(degrees.values(), default=0) > _HIGHEST_DEGREE or max(sizes, default=0) > _MOST_PRODUCTS:
        return None
    polynomials = {
        term: Newton.through(rows.with_terms([term]).take()[:, 0], degree)
        for term, degree in degrees.items()
    }
    sums = {term: {frozenset({(term, 1)}): Fraction(1)} for term in terms}
    known: dict[tuple[tuple[Term, Fraction], ...], Sum] = {(): {_ONE: Fraction(1)}}
    for term, own in factors.items():
        so_far: tuple[tuple[Term, Fraction], ...] = ()
        for factor in own:
            first, centre = firsts[factor.column]
            shift = Fraction(centre) - Fraction(factor.centre)
            for _ in range(factor.power):
                before, so_far = known[so_far], (*so_far, (first, shift))
                if so_far not in known:
                    known[so_far] = _times(before, first, shift, polynomials[first])
        sums[term] = known[so_far]
    products = tuple(dict.fromkeys(product for one in sums.values() for product in one))
    return Basis(polynomials, sums, products) if len(products) <= _MOST_PRODUCTS else None


def _times(given: Sum, term: Term, shift: Fraction, newton: Newton) -> Sum:
    """`given` × (term + shift), since x Nₖ = scaleₖ Nₖ₊₁ + knotₖ Nₖ."""
    found: Sum = defaultdict(Fraction)
    for product, weight in given.items():
        degrees = dict(product)
        k = degrees.get(term, 0)
        found[product] += weight * (Fraction(newton.knots[k]) + shift)
        found[frozenset((degrees | {term: k + 1}).items())] += weight * Fraction(newton.scales[k])
    return {product: weight for product, weight in found.items() if weight}


def _eliminated(basis: Basis, terms: tuple[Term, ...], intercept: bool) -> Columns | None:
    """Gauss–Jordan elimination in exact fractions, until each column has a product to itself.

    A row holds the weights of products and, by their places, of the terms that add up to the same.
    """
    known = basis.polynomials
    places = {product: j for j, product in enumerate(basis.products)}
    shows = {p: all(k < known[t].distinct for t, k in p if t in known) for p in places}
    if intercept:
        shows.pop(_ONE, None)
    rows: list[dict[Product | int, Fraction]] = [
        dict([*basis.sums[term].items(), (j, Fraction(1))]) for j, term in enumerate(terms)
    ]
    for row in sorted(rows, key=len):
        if not (left := [product for product in shows if product in row]):
            continue
        pivot = max(left, key=lambda product: (shows[product], abs(row[product])))
        size = row[pivot]
        row.update({key: weight / size for key, weight in row.items()})
        for other in rows:
            if other is not row and (share := other.get(pivot)):
                for key, weight in row.items():
                    other[key] = other.get(key, 0) - share * weight
                    if not other[key]:
                        del other[key]
    in_products, in_terms = np.zeros((len(places), len(terms))), np.zeros((len(terms),) * 2)
    constants = np.zeros(len(terms))
    for j, row in enumerate(rows):
        for key, weight in row.items():
            if abs(weight) > 10**140:  # no double could hold its square
                return None
            if isinstance(key, int):
                in_terms[key, j] = weight
            elif key in shows:
                in_products[places[key], j] = weight
            else:
                constants[j] = weight
    return Columns(basis, terms, in_products, in_terms, constants)
