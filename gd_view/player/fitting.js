// Axes that fit the chart that they are given, however small it is and however long its words are.
import { ticksOf } from "./plotly_internals.js";

const pen = document.createElement("canvas").getContext("2d");
const SMALLEST_TYPE = 9; // pixels
const FOR_NAMES = 0.27; // of a chart's width
const SCENE_SHAPE = 1.25; // the least width of a 3-D scene, over its height
const LETTER = /&#?\w+;|./gu; // users' text comes escaped

/**
 * @param {string} text as Plotly is given it
 * @param {{family: string, size: number}} font
 * @returns {number} pixels, if it is bold
 */
export function widthOf(text, { family, size }) {
  pen.font = `600 ${size}px ${family}`;
  return pen.measureText(text.replace(/&#?\w+;/g, "&")).width;
}

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 * @returns {string} with as much of its middle left out as it takes
 */
export function shortened(text, fits) {
  const letters = text.match(LETTER) ?? [];
  let line = text;
  for (let keep = letters.length >> 1; !fits(line) && keep > 1; keep--)
    line = [...letters.slice(0, keep), "…", ...letters.slice(1 - keep)].join("");
  return line;
}

/**
 * @param {string} text
 * @param {(line: string) => boolean} fits
 * @returns {string} on one line or two, each with its middle left out if it must be
 */
function wrapped(text, fits) {
  if (fits(text)) return text;
  const words = text.split(" ");
  const halves = words.map((_, i) => [words.slice(0, i).join(" "), words.slice(i).join(" ")]);
  const longest = (lines) => Math.max(...lines.map((line) => line.length));
  const lines = halves.reduce((best, one) => (longest(one) < longest(best) ? one : best));
  return lines
    .filter(Boolean)
    .map((line) => shortened(line, fits))
    .join("<br>");
}

/**
 * Breaks long titles, and gives an axis of names a wording and a type in which all of them fit.
 * @param {Record<string, any>} layout which is changed
 * @param {string[][]} wordings of the names of its rows, from long to short
 */
export function fitAxes(layout, wordings) {
  const { font, width, height, xaxis, yaxis } = layout;
  if (layout.scene) {
    // A camera fits the height alone, so in a tall chart the sides would be cut off.
    const spare = Math.max(1 - width / (SCENE_SHAPE * height), 0) / 2;
    layout.scene.domain = { y: [spare, 1 - spare] };
    return;
  }
  const room = { xaxis: width - 5 * font.size, yaxis: height - 3.6 * font.size };
  if (wordings.length) {
    const each = room.yaxis / Math.abs(yaxis.range[1] - yaxis.range[0]);
    yaxis.tickfont = { size: Math.max(SMALLEST_TYPE, Math.min(font.size, each / 1.35)) };
    const widest = (names) =>
      Math.max(
        ...names
          .flatMap((n) => n.split("<br>"))
          .map((n) => widthOf(n, { ...font, ...yaxis.tickfont })),
      );
    const fitting = wordings.find(
      (names) => widest(names) < Math.min(FOR_NAMES * width, 13 * font.size),
    );
    yaxis.ticktext = fitting ?? wordings.at(-1);
    room.xaxis = width - widest(yaxis.ticktext) - font.size;
  }
  for (const [name, { title }] of Object.entries({ xaxis, yaxis })) {
    const fits = (line) => widthOf(line, { ...font, ...title.font }) < room[name];
    if (title) title.text = wrapped(title.text, fits);
  }
}

/**
 * Hides the numbers on an axis that would run into others. Its ends are kept first.
 * @param {HTMLElement} chart
 */
export function thinTicks(chart) {
  const axes = ticksOf(chart).map((ticks) => [...new Set([ticks[0], ticks.at(-1), ...ticks])]);
  const ticks = axes.flat().filter(Boolean);
  const boxes = ticks.map((tick) => tick.getBoundingClientRect());
  const kept = [];
  for (const [i, box] of boxes.entries()) {
    // A line of type is taller than its digits.
    const isFree = kept.every(
      (other) =>
        Math.max(box.left - other.right, other.left - box.right) >= 3 ||
        Math.max(box.top - other.bottom, other.top - box.bottom) >= -0.2 * box.height,
    );
    if (isFree) kept.push(box);
    ticks[i].style.visibility = isFree ? "" : "hidden";
  }
}
