// One frame of a player as a single SVG, with its titles, readout and caption.
import { labelsOf, layersOf, pointerLayersOf, ticksOf } from "./plotly_internals.js";

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const LINE = 18;
export const SHEET_FONT = "Arial, Helvetica, sans-serif"; // an image cannot use the page's web fonts

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function drawn(tag, attributes, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, `${value}`);
  node.append(...children);
  return node;
}

/**
 * @param {string} text
 * @param {number} width
 * @returns {string[]}
 */
function wrapped(text, width) {
  const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), {
    font: `13px ${SHEET_FONT}`,
  });
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * A chart's layers, with labels moved and hidden in ways that any program understands.
 * @param {import("./panel.js").Panel} panel
 * @returns {Promise<SVGElement[]>}
 */
async function layers({ chart, view, plotly }) {
  if (view.layout.scene) {
    const size = { width: chart.layout.width, height: chart.layout.height };
    const href = await plotly.toImage(chart, { format: "png", scale: 2, ...size });
    return [drawn("image", { href, ...size })];
  }
  const copy = drawn("g", {}, ...layersOf(chart).map((layer) => layer.cloneNode(true)));
  // LibreOffice paints these unseen layers black.
  for (const layer of pointerLayersOf(copy)) layer.remove();
  for (const { whole, text } of labelsOf(copy)) {
    const [dx = 0, dy = 0] = text.style.translate.split(" ").filter(Boolean).map(parseFloat);
    text.removeAttribute("style");
    text.setAttribute(
      "transform",
      `translate(${dx} ${dy}) ${text.getAttribute("transform") ?? ""}`,
    );
    if (whole.style.visibility === "hidden") whole.remove();
  }
  for (const tick of ticksOf(copy).flat()) if (tick.style.visibility) tick.remove();
  for (const part of copy.querySelectorAll("[style*=vector-effect]")) part.style.vectorEffect = ""; // or lines stay thin when enlarged
  return [copy];
}

/**
 * @param {import("./player.js").Player} player at rest, drawn in SHEET_FONT
 * @param {{paper: string, ink: string, muted: string, captions: string[]}} style with each frame's caption
 * @returns {Promise<{svg: string, width: number, height: number}>}
 */
export async function snapshot(player, { paper, ink, muted, captions }) {
  const whole = player.stage.getBoundingClientRect();
  const parts = [];
  const write = (lines, x, y, more) =>
    parts.push(...lines.map((line, i) => drawn("text", { x, y: y + LINE * i, ...more }, line)));
  for (const panel of player.panels) {
    const [figure, chart] = [panel.root, panel.chart].map((node) => node.getBoundingClientRect());
    const [x, y] = [figure.left - whole.left, figure.top - whole.top];
    write([panel.view.name], x, y + 14, { fill: ink, "font-weight": "bold", "font-size": 15 });
    const note = panel.view.note.replace(/ ?Drag [^.]*\./, "");
    write(wrapped(note, figure.width), x, y + 32, { fill: muted });
    const transform = `translate(${x} ${chart.top - whole.top})`;
    parts.push(drawn("g", { transform }, ...(await layers(panel))));
  }
  const readout = player.show.readout.map(
    ([name], i) => `${name}: ${player.controls.values[i].textContent}`,
  );
  const first = whole.height + LINE;
  write([readout.join("   ·   ")], 0, first, { fill: ink, "font-weight": "bold" });
  const lines = wrapped(captions[player.frame], whole.width);
  // Every frame of a GIF must be as high as the others.
  const room = Math.max(...[...new Set(captions)].map((one) => wrapped(one, whole.width).length));
  write(lines, 0, first + 1.3 * LINE * Boolean(readout.length), { fill: muted });
  const width = Math.round(whole.width + 2 * MARGIN);
  const height = Math.round(first + (room + 0.5) * LINE + 2 * MARGIN);
  const sheet = drawn(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": SHEET_FONT,
      "font-size": 13,
    },
    drawn("rect", { width, height, fill: paper }),
    drawn("g", { transform: `translate(${MARGIN} ${MARGIN})` }, ...parts),
  );
  // XML has no way to write the control characters that a column's name may hold.
  const svg = new XMLSerializer().serializeToString(sheet).replace(/\p{Cc}/gu, " ");
  return { svg: svg.toWellFormed(), width, height };
}
