// Numbers between frames, written as gd_view/wording/numbers.py writes those of the frames.
// tests/browser/test_numbers.py holds the two together.

/**
 * @param {number} value
 * @param {number} digits at least this many are significant
 * @returns {string}
 */
function written(value, digits) {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value) * (1 + 2 ** -52);
  const sign = value < 0 ? "−" : "";
  if (size === 0 || !Number.isFinite(size)) return size ? `${sign}∞` : "0";
  if (size < 1e-3 || size >= 1e7) {
    return sign + size.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  }
  const maximumFractionDigits = Math.max(0, digits - 1 - Math.floor(Math.log10(size)));
  const rounded = Number(size.toFixed(maximumFractionDigits));
  return sign + rounded.toLocaleString("en-US", { maximumFractionDigits });
}

/**
 * @param {number[]} values
 * @param {Follow} follow
 * @returns {string[]}
 */
export function textsOf(values, { digits = 7, negligible = [] }) {
  return values.map((value, i) => written(Math.abs(value) < negligible[i] ? 0 : value, digits));
}
