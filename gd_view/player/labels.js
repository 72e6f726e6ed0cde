// Only the browser knows how wide a word is, so the last word on where labels go is had here.
import { labelsOf } from "./plotly_internals.js";

const NUDGES = [0, -1, 1, -2, 2, -3, 3, -4, 4];

/**
 * @param {Record<string, any>} view
 * @param {number} index
 * @param {Position} position
 * @returns {boolean} whether this label's line has reached it
 */
export function isLabelShown(view, index, { frame, trial }) {
  const [first, until] = view.shown_during[index] ?? [];
  return first === undefined || (!(trial && view.trial) && first <= frame && frame < until);
}

/**
 * Moves labels off one another, and in from the chart's edges.
 * @param {HTMLElement} chart
 * @param {(index: number) => boolean} isGone whether a label will not be seen again
 * @returns {Map<number, number[]>} how far each was moved, in pixels right and down
 */
export function untangle(chart, isGone) {
  const edges = chart.getBoundingClientRect();
  const labels = labelsOf(chart).filter(({ index }) => !isGone(index));
  for (const { text } of labels) text.style.translate = "";
  const boxes = labels.map(({ text }) => text.getBoundingClientRect());
  const taken = [];
  const moves = new Map();
  for (const [i, { left, right, top, bottom, height }] of boxes.entries()) {
    const dx = Math.max(edges.left - left, Math.min(0, edges.right - right));
    const isFree = (dy) =>
      top + dy >= edges.top &&
      bottom + dy <= edges.bottom &&
      taken.every(
        (box) =>
          box.left >= right + dx ||
          box.right <= left + dx ||
          box.top >= bottom + dy - 2 ||
          box.bottom <= top + dy + 2,
      );
    const dy = NUDGES.map((count) => count * height * 0.6).find(isFree) ?? 0;
    taken.push({ left: left + dx, right: right + dx, top: top + dy, bottom: bottom + dy });
    labels[i].text.style.translate = `${dx}px ${dy}px`;
    moves.set(labels[i].index, [dx, dy]);
  }
  return moves;
}
