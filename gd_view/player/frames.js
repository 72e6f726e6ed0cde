// From a view as it was sent to what Plotly draws at one frame.

/**
 * @param {Packed} packed
 * @returns {number[] | number[][]}
 */
function unpack({ dtype, bdata, shape }) {
  const bytes = Uint8Array.from(atob(bdata), (letter) => letter.charCodeAt(0));
  const values = Array.from(new (dtype === "f4" ? Float32Array : Float64Array)(bytes.buffer));
  if (!shape) return values;
  const [rows, width] = shape.split(",").map(Number);
  return Array.from({ length: rows }, (_, row) => values.slice(row * width, (row + 1) * width));
}

const ZOOMED = new Set(["width", "size", "xshift", "yshift", "standoff"]);

/**
 * A copy with arrays unpacked, and with the colours and sizes of this look.
 * @param {any} value
 * @param {Look} look
 * @param {string} key
 * @returns {any}
 */
export function themed(value, look, key = "") {
  if (typeof value === "string") return (/color/.test(key) && look.colours[value]) || value;
  if (typeof value === "number") return ZOOMED.has(key) ? value * look.zoom : value;
  if (Array.isArray(value)) return value.map((item) => themed(item, look, key));
  if (value === null || typeof value !== "object") return value;
  if ("bdata" in value) return unpack(value);
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, themed(v, look, k)]));
}

/**
 * For each track, the attributes that its trace has at this frame.
 * @param {Record<string, any>} view a themed View
 * @param {number} frame
 * @returns {Record<string, number[]>[]}
 */
export function changesAt(view, frame) {
  return view.tracks.map(({ trace, upto, frames }) => {
    const whole = view.data[trace];
    const changes = upto
      ? ["x", "y", "z"]
          .filter((k) => k in whole)
          .map((k) => [k, whole[k].slice(0, upto[frame] + 1)])
      : Object.entries(frames).map(([k, rows]) => [k, rows[frame]]);
    return Object.fromEntries(changes);
  });
}
