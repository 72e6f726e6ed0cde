// Between a flat chart's data and the screen's pixels.
import { plotArea } from "./plotly_internals.js";

/**
 * @typedef {object} Ruler
 * @property {DOMRect} box the area between the axes
 * @property {(event: Pointer) => number[]} pointAt on linear axes, kept within them
 * @property {(x: number, y: number) => number[]} pixelsOf from the window's upper left corner
 * @property {number[]} perPixel
 * @property {(event: Pointer) => boolean} holds
 */

/**
 * @param {any} chart
 * @returns {Ruler}
 */
export function rulerOf(chart) {
  const box = plotArea(chart);
  const axes = [chart.layout.xaxis, chart.layout.yaxis];
  const ranges = axes.map(({ range }) => [...range]);
  const shares = ({ clientX, clientY }) => [
    (clientX - box.left) / box.width,
    (box.bottom - clientY) / box.height,
  ];
  const shareOf = (value, i) =>
    ((axes[i].type === "log" ? Math.log10(value) : (value ?? Number.NaN)) - ranges[i][0]) /
    (ranges[i][1] - ranges[i][0]);
  return {
    box,
    pointAt: (event) =>
      shares(event).map((share, i) => {
        const [low, high] = ranges[i];
        return low + Math.min(Math.max(share, 0), 1) * (high - low);
      }),
    pixelsOf: (x, y) => [
      box.left + box.width * shareOf(x, 0),
      box.bottom - box.height * shareOf(y, 1),
    ],
    perPixel: ranges.map(([low, high], i) => (high - low) / (i ? box.height : box.width)),
    holds: (event) => shares(event).every((share) => share >= 0 && share <= 1),
  };
}
