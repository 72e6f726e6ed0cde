// Only the browser knows how wide a word is, so it finds room for labels and for lines' names.
import { widthOf } from "./fitting.js";
import { Ink } from "./ink.js";
import { labelsOf } from "./plotly_internals.js";
import { rulerOf } from "./ruler.js";

const SVG = "http://www.w3.org/2000/svg";
const MOST_COVERED = 0.1; // of a chart, by names; shorter ones are taken if they would cover more
const ANCHORS = 28; // places along a line that are tried for its name
const SIDES = [-1, 0, 1].flatMap((across) => [-1, 0, 1].map((down) => [across, down]));
const RINGS = 4; // rows of names that may stand beside one place
const WORTH_A_MOVE = 0.8; // how much better a place must be for a name to leave its own

/** @typedef {Rectangle & {cost: number, point?: number, from?: {x: number, y: number}}} Place `point` must have been drawn; a leader comes `from` a line that is in doubt */

/**
 * @param {Record<string, any>} view
 * @param {number[]} size of the chart
 * @returns {Record<string, any>[]} an annotation for each name, to follow the view's own
 */
export function namesFor({ names, data, layout: { font } }, [width, height]) {
  const wording = (k) => names.map(({ texts }) => texts[k] ?? texts.at(-1));
  const fits = (texts) => {
    const widths = texts.map((text) => widthOf(text, font));
    const area = 1.3 * font.size * widths.reduce((sum, one) => sum + one, 0);
    return area < MOST_COVERED * width * height && Math.max(...widths) < 0.6 * width;
  };
  const texts = [0, 1].map(wording).find(fits) ?? wording(2);
  return names.map(({ trace }, i) => ({
    text: texts[i],
    font: { color: data[trace].line.color, weight: 600 },
    ...{ xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false, borderpad: 0 },
    captureevents: "meta" in data[trace],
  }));
}

/**
 * @param {Rectangle} one
 * @param {Rectangle} other
 * @returns {boolean}
 */
function collide(one, other) {
  const isBeside = one.left >= other.right + 3 || other.left >= one.right + 3;
  return !(isBeside || one.top >= other.bottom || other.top >= one.bottom);
}

/**
 * @param {Record<string, any>} layout
 * @returns {Record<string, any>[]} its straight shapes, as traces
 */
function rulesOf({ shapes = [], xaxis, yaxis }) {
  const ends = ({ range, type }) => range.map((end) => (type === "log" ? 10 ** end : end));
  return shapes
    .filter(({ type }) => type === "line")
    .map(({ xref, yref, x0, x1, y0, y1 }) => ({
      mode: "lines",
      x: xref === "paper" ? ends(xaxis) : [x0, x1],
      y: yref === "paper" ? ends(yaxis) : [y0, y1],
    }));
}

/** The words on a flat chart, for as long as its axes stay as they are. */
export class Labels {
  /**
   * @param {any} chart just drawn
   * @param {Record<string, any>} view
   * @param {Record<string, any>[]} traces with their lines whole, so that a name need not flee one
   * @param {number} frame
   */
  constructor(chart, view, traces, frame) {
    this.view = view;
    this.drawn = labelsOf(chart);
    /** @type {Rectangle[]} */
    this.fixed = [];
    /** @type {{label: any, trace: number, places: Place[], at?: Place}[]} */
    this.names = [];
    if (!this.drawn.length) return;
    for (const label of this.drawn) label.text.style.translate = "";
    for (const leader of chart.querySelectorAll(".gd-leader")) leader.remove();
    for (const label of this.drawn) label.home = label.words.getBoundingClientRect();
    const [ruler, edges] = [rulerOf(chart), chart.getBoundingClientRect()];
    this.edges = edges;
    this.ink = new Ink(view.parabolas ? [] : [...traces, ...rulesOf(chart.layout)], ruler);
    this.room = { left: ruler.box.left + 2, bottom: ruler.box.bottom, right: edges.right - 1 };
    this.room.top = edges.top;
    const { annotations } = chart.layout;
    this.lines = view.names.map(({ trace }) => trace);
    const firstName = annotations.length - view.names.length;
    for (const label of this.drawn) {
      const { index } = label;
      if (index >= firstName) {
        const { trace } = view.names[index - firstName];
        this.names.push({ label, trace, places: this.besideLine(label.home, trace) });
      } else if (!(frame >= view.shown_during[index]?.[1])) {
        const places = this.nearHome(label.home, annotations[index]);
        this.fixed.push(move(label, freeAmong(places, this.fixed) ?? places[0]));
      }
    }
  }

  /**
   * @param {DOMRect} size
   * @param {number} left
   * @param {number} top
   * @param {number} cost
   * @param {number} inkCost what lying on ink adds
   * @returns {Place} moved in from the edges
   */
  placed({ width, height }, left, top, cost, inkCost = 1) {
    const { room } = this;
    const x = Math.min(Math.max(left, room.left), room.right - width);
    const y = Math.min(Math.max(top, room.top), room.bottom - height);
    const place = { left: x, top: y, right: x + width, bottom: y + height };
    const ink = this.ink.under(place);
    const pushed = Math.hypot(x - left, y - top) / height;
    return { ...place, cost: cost + pushed + inkCost * (ink && 0.8 + 6 * ink) };
  }

  /**
   * @param {DOMRect} home
   * @param {Record<string, any>} annotation
   * @returns {Place[]} the best first. The label of a rule may slide along it
   */
  nearHome(home, { showarrow, xref }) {
    const { height, width } = home;
    const [slide, most] =
      xref === "paper" ? [0.04, this.room.right - this.room.left] : [0.5, width];
    const places = [];
    for (let across = -8; across <= 8; across++)
      for (let down = -8; down <= 8; down++) {
        const [dx, dy] = [(across * most) / 8, (down * height) / 2];
        const cost = (slide * Math.abs(dx) + 1.1 * Math.abs(dy)) / height;
        places.push(this.placed(home, home.left + dx, home.top + dy, cost, showarrow ? 0 : 1));
      }
    return places.sort((a, b) => a.cost - b.cost);
  }

  /**
   * @param {DOMRect} size
   * @param {number} trace
   * @returns {Place[]} the best first: off all ink, and where no other line is near
   */
  besideLine(size, trace) {
    const { width, height } = size;
    const stroke = this.ink.strokes[trace];
    const count = Math.min(ANCHORS, stroke.length);
    const [end, ends] = [stroke.at(-1), this.lines.map((line) => this.ink.strokes[line].at(-1))];
    const isApart = (other) =>
      other === end || !(Math.hypot(other?.x - end.x, other?.y - end.y) < height);
    const endsAlone = end && this.view.tracks.some(({ upto }) => upto) && ends.every(isApart);
    const places = [];
    for (let k = 0; k < count; k++) {
      const along = k / (count - 1 || 1);
      const anchor = stroke[Math.round(along * (stroke.length - 1))];
      // At its end a line has a head of its own colour, which lies on top of the others.
      const others = along === 1 && endsAlone ? 0 : this.ink.othersNear(anchor, trace, this.lines);
      const doubt = (others && 3 + 0.4 * others) + 0.4 * Math.abs(along - 0.75);
      for (let ring = 0; ring < RINGS; ring++)
        for (const [across, down] of SIDES) {
          if (!down && (ring || !across)) continue;
          const left = anchor.x + across * (width / 2 + (down ? 4 : 10)) - width / 2;
          const top = anchor.y + down * (height * (0.5 + ring) + 4) - height / 2;
          const place = this.placed(size, left, top, doubt + 1.6 * ring);
          places.push(
            Object.assign(place, { point: anchor.point, from: ring || others ? anchor : null }),
          );
        }
    }
    return places.sort((a, b) => a.cost - b.cost);
  }

  /**
   * Ties a name to its line, where it could be taken for another's.
   * @param {Record<string, any>} label
   * @param {Place} place
   * @returns {Place}
   */
  lead(label, place) {
    const { from, left, right, top, bottom } = place;
    label.leader ??= label.whole.appendChild(document.createElementNS(SVG, "path"));
    const end = from && [
      Math.min(Math.max(from.x, left), right),
      Math.min(Math.max(from.y, top + 2), bottom - 2),
    ];
    const point = (x, y) => `${x - this.edges.left},${y - this.edges.top}`;
    const path = from ? `M${point(from.x, from.y)}L${point(...end)}` : "";
    const look = {
      class: "gd-leader",
      d: path,
      stroke: label.words.style.fill,
      "stroke-width": 1.2,
    };
    for (const [name, value] of Object.entries(look)) label.leader.setAttribute(name, value);
    return place;
  }

  /** @returns {boolean} whether Plotly has drawn them anew, each at its first place */
  get areLost() {
    return this.drawn.some(({ whole }) => !whole.isConnected);
  }

  /**
   * Shows the labels that this moment has reached, and keeps each name beside what is drawn.
   * @param {Position} position
   * @param {boolean} isPassing whether another frame follows at once
   */
  update({ frame, trial }, isPassing) {
    const { shown_during: spans, tracks } = this.view;
    const isTried = Boolean(trial && this.view.trial);
    const taken = [...this.fixed];
    for (const name of this.names) {
      const reached = tracks.find(({ trace }) => trace === name.trace)?.upto?.[frame] ?? Infinity;
      const isUsable = (place) => place.point <= reached && !taken.some((t) => collide(t, place));
      const best = isTried ? undefined : name.places.find(isUsable);
      const patience = isPassing ? WORTH_A_MOVE : 0;
      const stays = best && name.at && isUsable(name.at) && name.at.cost <= best.cost + patience;
      if (!stays) name.at = best && this.lead(name.label, move(name.label, best));
      if (name.at) taken.push(name.at);
      name.label.isPlaceless = !name.at;
    }
    for (const { index, whole, isPlaceless } of this.drawn) {
      const [first, until] = spans[index] ?? [];
      const isDue = first === undefined || (!isTried && first <= frame && frame < until);
      const visibility = isDue && !isPlaceless ? "" : "hidden";
      if (whole.style.visibility !== visibility) whole.style.visibility = visibility;
    }
  }
}

/**
 * @param {Place[]} places
 * @param {Rectangle[]} taken
 * @returns {Place | undefined}
 */
function freeAmong(places, taken) {
  return places.find((place) => !taken.some((other) => collide(place, other)));
}

/**
 * @param {{text: SVGElement, home: DOMRect}} label
 * @param {Place} place
 * @returns {Place}
 */
function move({ text, home }, place) {
  text.style.translate = `${place.left - home.left}px ${place.top - home.top}px`;
  return place;
}
