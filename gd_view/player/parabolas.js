// One parabola for each coefficient, in a grid that suits the chart. See charts/parabolas.py.
// The chart's axes are its pixels, so each kind of mark is one trace, which keeps the frame rate.
import { shortened, widthOf } from "./fitting.js";
import { momentOf, valuesAt } from "./motion.js";
import { textsOf } from "./numbers.js";

const EDGE = 0.5; // of a panel's width from its middle: a point further out makes it zoom out
const HEADROOM = 1.08; // the curve goes on a little above the highest dot
const CURVE_POINTS = 19;
const [NAME_SIZE, TAG_SIZE] = [15, 12];

/** @typedef {{values: number[], offsets: number[], steps?: number[]}} State */
/** @typedef {{left: number, width: number, floor: number, height: number, top: number, bottom: number}} Box */

export class Parabolas {
  /**
   * @param {ParabolaGrid} grid
   * @param {Look} look
   */
  constructor(grid, look) {
    this.grid = grid;
    this.look = look;
    /** @type {Box[]} in pixels from the chart's lower left corner */
    this.boxes = [];
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {boolean} isTried if so, the tags describe another run
   * @returns {Record<string, any>} the layout's axes, and all that stands still
   */
  layOut(width, height, isTried) {
    const { panels, floorcolor, tagcolor } = this.grid;
    const { zoom } = this.look;
    const sizeWith = (columns) =>
      Math.min(width / columns, height / Math.ceil(panels.length / columns));
    const counts = panels.map((_, i) => i + 1);
    const columns = counts.reduce((best, one) => (sizeWith(one) > sizeWith(best) ? one : best));
    const rows = Math.ceil(panels.length / columns);
    const across = width / columns;
    const down = Math.min(height / rows, 1.4 * across);
    const gap = 7 * zoom;
    const fitting = (texts, size) => {
      const fits = (text) => widthOf(text, { size, family: this.look.font }) < across - gap;
      return texts.find(fits) ?? shortened(texts.at(-1), fits);
    };
    this.boxes = panels.map(({ tags }, i) => {
      const top = (height + rows * down) / 2 - Math.floor(i / columns) * down - gap / 2;
      const bottom = top - down + gap;
      const floor = bottom + 29 * zoom;
      const left = (i % columns) * across + gap;
      const rise = Math.max(top - floor - (tags.length ? 49 : 32) * zoom, 10);
      return { left, width: across - 2 * gap, top, bottom, floor, height: rise };
    });
    this.names = panels.map(({ names }) => fitting(names, NAME_SIZE * zoom));
    const annotations = [];
    const [floors, tints] = [[], []];
    for (const [i, { left, width: room, top, bottom, floor }] of this.boxes.entries()) {
      floors.push(`M${left},${floor}H${left + room}`);
      if (isTried || !panels[i].tags.length) continue;
      const font = { size: TAG_SIZE * zoom, color: tagcolor, weight: 600 };
      const place = { x: left + room / 2, y: top - 27 * zoom, showarrow: false };
      annotations.push({ text: fitting(panels[i].tags, font.size), font, ...place });
      tints.push(`M${left - gap / 2},${top}H${left + room + gap / 2}V${bottom}H${left - gap / 2}Z`);
    }
    const shapes = [
      { path: tints.join(""), fillcolor: tagcolor, opacity: 0.13, line: { width: 0 } },
      { path: floors.join(""), line: { color: floorcolor, width: 1 } },
    ]
      .filter(({ path }) => path)
      .map((shape) => ({ type: "path", layer: "below", ...shape }));
    const axis = (length) => ({ range: [0, length], visible: false, fixedrange: true });
    return { xaxis: axis(width), yaxis: axis(height), annotations, shapes };
  }

  /**
   * @param {Moment} moment
   * @returns {State}
   */
  stateOf(moment) {
    const { values, offsets } = this.grid.follow;
    return { values: valuesAt(values, moment), offsets: valuesAt(offsets, moment) };
  }

  /**
   * @param {Position} position
   * @returns {State[]} the run so far, the present last
   */
  statesAt(position) {
    const { frames, run, follow } = this.grid;
    const { trial, frame, isBetween, motions } = position;
    const past = frames.values
      .slice(0, frame + 1)
      .map((values, f) => ({ values, offsets: frames.offsets[f], steps: frames.steps[f] }));
    if (!trial && !isBetween) return past;
    const now = position.moment(run, trial);
    const tried = trial?.shift ? [] : position.tried.slice(0, -1);
    const before = trial ? tried.map((moment) => this.stateOf(moment)) : past;
    const state = this.stateOf(now);
    const motion = motions.runs[run];
    if (motion.alpha !== null || (!trial && now.step < motion.last)) {
      const next = valuesAt(follow.values, momentOf(motion, now.step + 1, trial));
      state.steps = next.map((value, i) => value - state.values[i]);
    }
    return [...before, state];
  }

  /**
   * @param {number} i
   * @param {State} state
   * @param {{followsBottom?: boolean, isInStages?: boolean, held?: number}} how to zoom out: in
   *   stages, a dot is seen to climb; a panel under the hand keeps the span `held`
   * @returns {PanelWindow} one that holds the dot
   */
  windowOf(i, { values, offsets }, { followsBottom = false, isInStages = false, held } = {}) {
    const { middle, span: usual } = this.grid.panels[i];
    const offset = Math.abs(offsets[i]);
    const fromMiddle = (value) => Math.abs(value - middle) / EDGE;
    const wanted = followsBottom
      ? [fromMiddle(values[i] - offsets[i]), offset / this.grid.reach]
      : [];
    const times = Math.max(1, ...[fromMiddle(values[i]), ...wanted].map((span) => span / usual));
    const span = held ?? usual * (isInStages ? 2 ** Math.ceil(Math.log2(times) - 1e-3) : times);
    return { middle, span, reach: HEADROOM * Math.max(this.grid.reach * span, offset) };
  }

  /**
   * @param {Position} position
   * @returns {Record<string, Record<string, any>>} each part's points
   */
  partsAt(position) {
    const { panels, frames, follow, zooms, hidesSteps } = this.grid;
    const { trial } = position;
    const { zoom } = this.look;
    const states = this.statesAt(position);
    const now = states.at(-1);
    const zooming = {
      followsBottom: trial ? Boolean(trial.alpha) : zooms,
      isInStages: zooms && !trial && position.frame < frames.values.length - 1,
    };
    const texts = textsOf(now.values, follow.values);
    const names = ["curves", "trails", "stars", "arrows", "dots"];
    const parts = Object.fromEntries(names.map((name) => [name, { x: [], y: [] }]));
    const put = (name, ...points) => {
      for (const [x, y] of points) {
        parts[name].x.push(x);
        parts[name].y.push(y);
      }
    };
    const stroke = (name, points) => put(name, ...points, [null, null]);
    for (const [i, panel] of panels.entries()) {
      const { left, width, floor, height } = this.boxes[i];
      const held = trial?.held?.panel === i ? trial.held.span : undefined;
      const { middle, span, reach } = this.windowOf(i, now, { ...zooming, held });
      const across = (value) => left + width * (0.5 + (value - middle) / span);
      const up = (offset) => floor + height * (offset / reach) ** 2;
      const right = left + width;
      const lowest = now.values[i] - now.offsets[i];
      const from = Math.max(middle - span / 2 - lowest, -reach);
      const to = Math.min(middle + span / 2 - lowest, reach);
      const curve = Array.from({ length: CURVE_POINTS }, (_, k) => {
        const offset = from + ((to - from) * k) / (CURVE_POINTS - 1);
        return [across(lowest + offset), up(offset)];
      });
      const trail = states
        .map(({ values, offsets }) => [across(values[i]), up(offsets[i])])
        .map(([x, y]) => (x >= left && x <= right && y <= floor + height ? [x, y] : [null, null]));
      const dot = [across(now.values[i]), up(now.offsets[i])];
      stroke("curves", curve);
      stroke("trails", thinned(trail));
      put("dots", dot);
      put("stars", trial?.moves === undefined ? [across(panel.best), floor] : [null, null]);
      if (now.steps && !hidesSteps && trial?.moves === undefined) {
        const tip = Math.min(Math.max(across(now.values[i] + now.steps[i]), left), right);
        stroke("arrows", arrow([dot[0], dot[1] + 13 * zoom], tip, zoom));
      }
    }
    const write = (name, words, heightOf) => {
      put(name, ...this.boxes.map((box) => [box.left + box.width / 2, heightOf(box)]));
      parts[name].text = [...panels.map(() => ""), ...words];
    };
    const values = panels.map(({ symbol }, i) => `${symbol} = ${texts[i]}`);
    write("dots", values, ({ bottom }) => bottom + 9 * zoom);
    write("stars", this.names, ({ top }) => top - 11 * zoom);
    return parts;
  }

  /**
   * @param {number[]} point in pixels from the chart's lower left corner
   * @returns {number} the panel there, or −1
   */
  panelAt([x, y]) {
    const gap = 7 * this.look.zoom;
    return this.boxes.findIndex(
      ({ left, width, top, bottom }) =>
        x > left - gap && x < left + width + gap && y > bottom && y < top,
    );
  }
}

/**
 * @param {(number | null)[][]} points
 * @returns {(number | null)[][]} without those that lie within four pixels of the one before
 */
function thinned(points) {
  const kept = points.slice(0, 1);
  for (const [x, y] of points) {
    if (Math.hypot(x - kept.at(-1)[0], y - kept.at(-1)[1]) > 4) kept.push([x, y]);
  }
  return kept;
}

/**
 * @param {number[]} tail
 * @param {number} tip
 * @param {number} zoom
 * @returns {number[][]} a level arrow as one stroke; none if it is too short to see
 */
function arrow([x, y], tip, zoom) {
  const length = Math.abs(tip - x);
  if (!(length > 2 * zoom)) return [];
  const size = Math.min(6 * zoom, length);
  const back = tip - Math.sign(tip - x) * size;
  return [
    [x, y],
    [tip, y],
    [back, y + 0.7 * size],
    [tip, y],
    [back, y - 0.7 * size],
  ];
}
