"""Find the rows that summarise other rows, by their values. A label only adds to the evidence.

Evidence is counted in digits: 3 means that a row of data would agree so well once in 1,000 times.
"""

from itertools import product

import numpy as np
import pandas as pd

from gd_core.arrays import Floats, Ints
from gd_core.data.reader.body import Body
from gd_core.data.reader.layout import JUDGED_COLUMNS
from gd_core.data.reader.options import Options

LABEL = (
    r"(?i)\b((sub)?totals?|sums?|mean|average|avg|median|(min|max)(imum)?|count|sd|std|stdev"
    r"|deviation|highest|lowest|sse|r?mse|possible|rows|records)\b"
)
FOR_A_LABEL, FOR_ODDITY, FOR_A_MISS = 3, 2, -1.7
NEEDED_BY_A_ROW, NEEDED_BY_A_TABLE = 2, 2.2  # a table's summaries share the second between them
END_ROWS, NEARBY_ROWS, SAMPLE_ROWS, MOST_COLUMNS = 12, 30, 1_000, 30


@np.errstate(all="ignore")
def drop_summaries(body: Body, options: Options) -> None:
    """A row that was set as the first or the last stays. A new case needs a label to be lost."""
    chosen = [row - body.first_row for row in (options.first_row, options.last_row) if row]
    search = _Search(body, is_label_needed=bool(options.training))
    # At the end, a label such as "SSE" is enough in a row of quite another shape, size or grain.
    last, data = search.values[-END_ROWS:], search.sample[~search.is_labelled[:SAMPLE_ROWS]]
    odd = (_last_digit(last) < _last_digit(data).min(0, initial=1)).mean(1) > 0.3
    odd |= (last > 2.5 * np.fmax.reduce(abs(data), initial=0)).all(1)
    odd |= search.oddities[-END_ROWS:] > 1
    end = search.rows[-END_ROWS:][search.is_labelled[-END_ROWS:] & odd]
    body.leave_out(np.setdiff1d(np.r_[search.run(), end], chosen), "as totals or other summaries")
    if not (options.training or options.last_row):
        body.leave_out(search.under_the_end(), "for standing under the closing summary")


class _Search:
    """Each row is compared with the runs of rows that end beside it, and with all the others."""

    def __init__(self, body: Body, is_label_needed: bool) -> None:
        self.rows, kept = np.flatnonzero(body.keep), slice(None) if body.keep.all() else body.keep
        most = 3 if len(self.rows) > 20 * SAMPLE_ROWS else MOST_COLUMNS  # spread over the table
        columns = body.numeric[:: -len(body.numeric) // most][::-1]
        self.values = np.array([column.numbers[kept] for column in columns]).T  # blank once found
        self.sample = sample = self.values[:SAMPLE_ROWS].copy()
        # Only what neither the row before nor the columns to its left foretell can surprise.
        steps = np.nan_to_num(pd.DataFrame(sample).ffill().diff()[1:], posinf=0, neginf=0)
        q, r = np.linalg.qr(np.pad(steps, [(0, MOST_COLUMNS), (0, 0)]))
        self.spread = 1.7 * np.quantile(abs(q * r.diagonal())[: len(steps)], 0.7, axis=0)
        self.large = np.quantile(np.nan_to_num(sample), 0.7, axis=0) * ~(sample < 0).any(0)
        self.grain = np.median(_last_digit(sample), axis=0)
        self.is_labelled, self.is_label_needed = np.zeros(len(self.rows), bool), is_label_needed
        for column in [column for column in body.used if column.is_word.any()][:JUDGED_COLUMNS]:
            found = column.matches(LABEL)[kept]  # in Good, Average, Poor it keeps coming back
            if column in body.numeric or found.sum() <= max(3, len(found) / 3):
                self.is_labelled |= found
        usual = int(np.median(body.filled[self.rows[:SAMPLE_ROWS]]))
        self.oddities = ((usual - body.filled).clip(0) + 2 * (body.words + body.follows_gap))[kept]
        self.found: dict[int, float] = {}  # by place among `rows`, with the evidence to spare
        self.closes = {0: False}  # for each that ends a group, whether that is all the rows above
        self.has_groups = False
        self._find_statistics()
        # Full marks are no sum of anything: they stand at an end, are round and are seldom passed.
        for at in () if is_label_needed else (int(np.isfinite(sample).any(1).argmax()), -1):
            top, rest = self.values[at][has := np.isfinite(self.values[at])], sample[:, has]
            signs = 1.5 * self.is_labelled[at] + sum((top % 5 == 0) & (top > 0)) / (len(top) or 1)
            is_top = body.filled[self.rows[at]] > len(top) > 1 and (rest > top).mean() < 0.08
            if is_top and self.oddities[at] + signs * (at >= 0) >= 2:
                self.found[at % len(self.rows)], self.values[at] = NEEDED_BY_A_TABLE, np.nan

    def run(self) -> Ints:
        """First among a few likely rows, so that a table without subtotals costs little."""
        self.whole = _tally(self.values)
        large, count = np.where(self.large > 0, self.large, np.inf), len(self.rows)
        near: list[int] = []  # to the sums or means of the rows before them, or to the means of all
        for step in (1, -1):
            some = np.nan_to_num(self.values[::step][:SAMPLE_ROWS] / self.grain)
            sums = some.cumsum(0) - some
            gaps = abs(some - [sums, sums / np.c_[: len(some)], 0 * some + some.mean(0)])
            near += [range(count)[::step][at] for at in np.median(gaps, 2).argsort()[:, :2].flat]
        for reach, most, far in ((END_ROWS, NEARBY_ROWS, 8), (SAMPLE_ROWS, count, 1.2)):
            kinds = self.is_labelled, self.oddities > 0, (self.values > far * large).any(1)
            ends = np.r_[: min(reach, count), max(count - reach, 0) : count]
            likely = np.unique(np.r_[ends, near, *(np.flatnonzero(kind)[:most] for kind in kinds)])
            likely = likely[self.is_labelled[likely] | (not self.is_label_needed)]
            self._walk(likely, 1)
            if self._walk(likely, -1):  # subtotals that lead their groups hid the total
                self._walk(likely, 1)
            if not self.has_groups:
                break
        if sum(self.found.values()) < NEEDED_BY_A_TABLE:
            self.found, self.closes = {}, {0: False}
        return self.rows[list(self.found)]

    def _find_statistics(self) -> None:
        """Several at one end spoil each other's evidence, so they are tried together."""
        for step, count in product((1, -1), range(END_ROWS, 1, -1)):
            rows, rest = np.split(np.arange(len(self.rows))[::step][: SAMPLE_ROWS + 1], [count])
            if 2 < len(rest) <= SAMPLE_ROWS - count and self.is_labelled[rows[-1]]:
                block = self.values[rows, None]
                off = abs(block - _statistics(self.values[rest])) / _last_digit(block).clip(max=1)
                fits = ~(off > 0.501).any(2) & np.isfinite(block).any(2)
                if fits.any(1).all() and fits.any(0).sum() >= count - 1 + (count == 2):
                    self.found |= dict.fromkeys(rows.tolist(), NEEDED_BY_A_TABLE)
                    self.values[rows] = np.nan

    def under_the_end(self) -> Ints:
        """The rows under a closing summary, unless they are many, or a fair group like the rest."""
        above, under = np.split(self.values, [last := max(self.closes)])
        is_left = np.isfinite(under).any(1) if self.closes[last] else np.zeros(0, bool)
        if not 0 < is_left.sum() <= np.clip(len(above), 6, NEARBY_ROWS):
            return self.rows[:0]
        low, high = np.fmin.reduce(above), np.fmax.reduce(above)
        is_like = is_left & ~(abs(under - (low + high) / 2) > high - low).any(1)
        return self.rows[last:][is_left & (is_like.sum() < max(3, len(above) / 3))]

    def _walk(self, likely: Ints, step: int) -> bool:
        """Down the table or up it. A group begins at its edge, or after a summary."""
        values, whole, known = self.values[::step], self.whole, len(self.found)
        total, starts, done, group, previous = 0 * whole, [0 * whole], 0, 0, -1
        for row in likely[::step].tolist():
            at = row if step > 0 else len(values) - 1 - row
            is_far = at - done > len(values) / 2  # then the rows that are left are quicker to add
            total = whole - _tally(values[at:]) if is_far else total + _tally(values[done:at])
            is_new, left, done = at != previous + 1, len(values) - at, at
            if row not in self.found:
                own, behind = _tally(values[at : at + 1]), values[max(at - NEARBY_ROWS, 0) : at]
                if not len(behind := behind[np.isfinite(behind).any(1)]):
                    continue
                runs = np.stack([np.nan_to_num(behind), ~np.isnan(behind)], 1)[::-1].cumsum(0)
                blocks = np.array([total, whole - own, *(total - starts), *runs])
                hint = FOR_A_LABEL * self.is_labelled[row] + FOR_ODDITY * (self.oddities[row] > 0)
                is_placed = (left <= END_ROWS or not is_new) and (hint or at < SAMPLE_ROWS)
                block = values[previous + 1 if is_new else group : at if is_placed else 0]
                evidence = self._evidence(values[at], behind, blocks, block)
                # The more runs and places were open to a row, the less its agreement says.
                evidence[len(blocks) - len(runs) : len(blocks)] -= 1.5
                evidence[1] -= np.log10(len(values) / left)
                spare = evidence.max() + hint - np.log10(left if is_new else 1) - NEEDED_BY_A_ROW
                # Others' evidence must not carry a row that looks like data, and not like them.
                labelled = self.is_labelled[[*self.found]]
                if self.found and not (hint or any(values[at] > 1.5 * self.large)):
                    spare -= 1.5 * (is_new and left > 1) + 3 * labelled.all()
                # The subtotal of a group of one row repeats that row.
                is_twin = at == previous + 2 and not (abs(behind[-1] - values[at]) > 0).any()
                if not (
                    spare > 0 or (is_twin and self.has_groups and (hint or not labelled.any()))
                ):
                    continue
                self.found[row], whole[:], values[at] = max(spare, 0), whole - own, np.nan
                self.has_groups |= left > END_ROWS or 1 < int(evidence.argmax()) < len(blocks)
                if (closes := step > 0 and spare > 0 and not evidence.argmax()) or is_new:
                    self.closes[row] = bool(closes)
            if is_new:
                group, starts = previous + 1, [*starts[-NEARBY_ROWS:], total]
            previous = at
        return len(self.found) > known

    def _evidence(self, row: Floats, behind: Floats, blocks: Floats, block: Floats) -> Floats:
        """That the row holds the sums or means of each of the tallied `blocks`, and then that it
        holds each other statistic of `block`."""
        sums, counts, digit = blocks[:, 0], blocks[:, 1], _last_digit(row)
        repeats = np.maximum((self.sample == row).sum(0) - 1, 0) / len(self.sample)
        repeats = np.where(behind[-1] == row, 1, repeats)
        spread = self.spread * np.fmin(abs(row) / self.large, 1)  # small values lie closer together
        spread = np.fmin(spread, 5 * np.fmax.reduce(abs(behind[-4:] - row)))  # and so do repeats

        def digits(expected: Floats, slack: Floats | float, rarity: Floats | float = 1) -> Floats:
            error = abs(row - expected)
            chance = np.maximum(np.maximum(np.minimum(digit, self.grain), 2 * error) / spread, 1e-3)
            found = -np.log10(np.fmin(np.maximum(chance / rarity, repeats), 1))
            is_right = error <= 0.501 * np.minimum(digit, 1) + slack + 1e-11 * abs(row)
            return np.where(np.isnan(row), 0, np.where(is_right, found, FOR_A_MISS))

        # A sheet adds digits that it does not show. Few rows of data tower over their neighbours.
        slack = np.minimum(self.grain, 1) * np.sqrt(counts)
        height = np.fmax(np.fmax.reduce(abs(behind)), self.spread / 3)
        as_mean = digits(sums / counts, slack / counts)
        as_sum = digits(sums, slack, np.clip(abs(row) / height, 1, 30) ** 2)
        as_sum = np.maximum(as_sum, as_mean - 1)  # a total may hold the mean of a price
        best = np.where((as_sum.sum(1) > as_mean.sum(1))[:, None], as_sum, as_mean)
        best[(counts.max(1) < 2) | (len(behind) < 2)] = 0
        if len(block) > 2:
            best = np.r_[best, digits(_statistics(block), 0) - 0.7 / len(row)]
        return np.where(best.max(1) > 0.3, best.sum(1), -np.inf)


def _tally(values: Floats) -> Floats:
    """Each column's sum, and how many numbers it has."""
    return np.array([values.sum(0, where=(has := np.isfinite(values)).all() or has), has.sum(0)])


def _statistics(values: Floats) -> Floats:
    (sums, counts), shares = _tally(values), np.arange(5) / 4
    some = np.where(counts > 0, values, 0)  # the two ways are a sheet's QUARTILE and QUARTILE.EXC
    ranks = [np.nanquantile(some, shares, 0, method=way) for way in ("linear", "weibull")]
    divisors = np.array([counts, counts - 1, counts * (counts - 1)])
    spreads = np.nansum((values - sums / counts) ** 2, axis=0) / divisors
    return np.vstack([*ranks, counts, sums, sums / counts, spreads[:2], spreads**0.5])


def _last_digit(values: Floats) -> Floats:
    """What the last digit that is not 0 stands for: 0.01 for 52.36, and 100 for 1500."""
    size = np.where(np.isfinite(values) & (values != 0), abs(values), 1)[..., None]
    units = 10 ** (np.floor(np.log10(size)) - np.arange(12))
    is_whole = abs(size / units - np.rint(size / units)) < 1e-12 * size / units
    return np.maximum((units * is_whole).max(-1), units[..., -1])
