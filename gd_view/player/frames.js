// From a view as it was sent to what Plotly draws at one moment.
import { valuesAt } from "./motion.js";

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

const ZOOMED = new Set(["width", "size", "xshift", "yshift", "standoff", "ay"]);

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
 * For each track, the attributes that its trace has at this position.
 * @param {Record<string, any>} view a themed View
 * @param {Position} position
 * @param {Record<string, Record<string, any>>} parts of the view's parabolas, if it has any
 * @returns {Record<string, any>[]}
 */
export function changesAt(view, position, parts = {}) {
  const trial = view.trial && position.trial;
  return view.tracks.map((track) => {
    const whole = view.data[track.trace];
    if (trial && !track.follow && !track.part) return { x: [], y: [] };
    const changes =
      parts[track.part] ?? (track.upto ? lineAt : shapeAt)(track, whole, position, trial);
    if (track.squares) Object.assign(changes, squares(track.squares, changes.y));
    if (track.stemsFrom) changes.y = track.stemsFrom.flatMap((y, i) => [y, changes.y[i], null]);
    for (const part of trial?.colour ? ["line", "marker"] : []) {
      if (whole[part]?.color === position.colour) changes[part] = { color: trial.colour };
    }
    return changes;
  });
}

/**
 * @param {{x: number[], y: number[], aspect: number}} rows `aspect` is as long across as 1 is up
 * @param {number[]} predicted
 * @returns {{x: (number | null)[], y: (number | null)[]}} a square on each row's error
 */
function squares({ x, y, aspect }, predicted) {
  const far = x.map((at, i) => at + (predicted[i] - y[i]) * aspect);
  return {
    x: x.flatMap((at, i) => [at, at, far[i], far[i], at, null]),
    y: y.flatMap((at, i) => [at, predicted[i], predicted[i], at, at, null]),
  };
}

/**
 * @param {Track} track
 * @param {Record<string, any>} whole its trace
 * @param {Position} position
 * @param {Trial | null} trial
 * @returns {Record<string, any>}
 */
function lineAt({ upto, follow, run }, whole, position, trial) {
  const count = trial ? 0 : upto[position.frame] + 1;
  const isCutOff = count > whole.x.length || (count === whole.x.length && whole.mode === "markers");
  const more = follow && !isCutOff ? position.beyond(run, trial) : [];
  const along = (name) => [
    ...whole[name].slice(0, count),
    ...more.flatMap((moment) => valuesAt(follow[name], moment)),
  ];
  const names = ["x", "y", "z", "customdata"].filter((name) => name in whole);
  return Object.fromEntries(names.map((name) => [name, along(name)]));
}

/**
 * @param {Track} track
 * @param {Record<string, any>} _whole
 * @param {Position} position
 * @param {Trial | null} trial
 * @returns {Record<string, any>}
 */
function shapeAt({ frames, follow, run }, _whole, position, trial) {
  if (frames && !(follow && (trial || position.isBetween))) {
    return Object.fromEntries(Object.entries(frames).map(([k, rows]) => [k, rows[position.frame]]));
  }
  const moment = position.moment(run, trial);
  return Object.fromEntries(Object.entries(follow).map(([k, rule]) => [k, valuesAt(rule, moment)]));
}

/**
 * @param {Record<string, any>} view
 * @param {Position} position
 * @returns {Record<string, any> | undefined} the axes and shapes that stand in for the layout's
 */
export function stageAt(view, { frame, trial }) {
  if (!(trial && view.trial)) return view.stages.find(({ until }) => frame < until);
  const { lowest, yaxis } = view.trial;
  if (typeof lowest !== "number" || !(trial.top > 0)) return view.trial;
  const range = [lowest - 0.07 * trial.top, lowest + 1.07 * trial.top];
  // A stage that is the same object as before is not laid out again.
  if (view.fitted?.top !== trial.top)
    view.fitted = { ...view.trial, yaxis: { ...yaxis, range }, top: trial.top };
  return view.fitted;
}

/**
 * @param {Record<string, any>} layout
 * @param {Record<string, any>} stage
 * @returns {Record<string, any>} a copy, since Plotly writes into what it is given
 */
export function staged(layout, { xaxis, yaxis, shapes = layout.shapes } = {}) {
  const axes = layout.scene
    ? {}
    : { xaxis: { ...layout.xaxis, ...xaxis }, yaxis: { ...layout.yaxis, ...yaxis } };
  return structuredClone({ ...layout, ...axes, shapes });
}

/**
 * @param {Record<string, any>} view
 * @param {Record<string, any>[]} now its traces at this position
 * @param {Position} position
 * @returns {Record<string, any>[]} those, with each growing line whole and its head at its end
 */
export function atTheEnd({ data, tracks, trial }, now, position) {
  const traces = [...now];
  const grows = tracks.some(({ upto }) => upto) && !(trial && position.trial);
  for (const { trace, upto, frames } of grows ? tracks : []) {
    const last = Object.entries(frames ?? {}).map(([name, rows]) => [name, rows.at(-1)]);
    if (upto || frames) traces[trace] = { ...data[trace], ...Object.fromEntries(last) };
  }
  return traces;
}
