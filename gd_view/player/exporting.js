// Figures as files. All of it is done in the browser, so no other visitor waits.
import { element } from "./dom.js";
import * as gifenc from "./gifenc/gifenc.js";
import { cameraOf } from "./plotly_internals.js";
import { SHEET_FONT, snapshot } from "./snapshot.js";

/** @typedef {import("./player.js").Player} Player */

const SHEET_WIDTH = 1040;
const MOST_GIF_FRAMES = 60;
const MOST_GIF_BYTES = 4_000_000;
const LAST_HOLD_MS = 2500;

/**
 * @param {Player} player
 * @returns {Show} with the tabs and the 3-D camera that are on screen
 */
export function showAsSeen({ show, panels }) {
  const seen = structuredClone(show);
  for (const [i, panel] of seen.panels.entries()) {
    const view = panel.views.find(({ name }) => name === panels[i].view.name);
    if (view.layout.scene) view.layout.scene.camera = cameraOf(panels[i].chart);
    // A saved figure has no server to run a dragged start.
    for (const one of panel.views.filter(({ handle, parabolas }) => handle && !parabolas)) {
      Object.assign(one, { handle: null, note: one.note.replace(/ ?Drag [^.]*\./, "").trim() });
    }
    panel.selected = panel.views.indexOf(view);
  }
  return seen;
}

/**
 * Lends a second player, off the screen and of one size, so that a phone makes the same file.
 * @template T
 * @param {Player} player
 * @param {(shoot: (frame: number, step?: number | null, trial?: Trial | null) => Promise<any>) => Promise<T>} use
 * @returns {Promise<T>}
 */
async function withDouble(player, use) {
  const host = element("div", { class: "gd-double", inert: "", style: `width: ${SHEET_WIDTH}px` });
  document.body.append(host);
  const double = new player.constructor(host, player.plotly, { isDouble: true });
  const themed = (colour) => player.look.colours[colour] ?? colour;
  const [paper, ink, muted] = ["#ffffff", "#1f2933", "#5b6573"].map(themed);
  const { captions } = player;
  try {
    const look = { ...player.look, font: SHEET_FONT, zoom: 1 };
    double.load({ ...showAsSeen(player), restAt: player.frame }, look);
    return await use(async (frame, step = null, trial = null) => {
      await double.seek(frame, step);
      if (trial) await double.tryOut(trial);
      return snapshot(double, { paper, ink, muted, captions });
    });
  } finally {
    double.destroy();
    host.remove();
  }
}

/**
 * @param {{svg: string, width: number, height: number}} shot
 * @param {number} scale
 * @returns {Promise<OffscreenCanvasRenderingContext2D>}
 */
async function painted({ svg, width, height }, scale) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(Math.round(scale * width), Math.round(scale * height));
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return pen;
}

/**
 * @param {Player} player
 * @returns {Promise<Blob>}
 */
export function svgOf(player) {
  const { frame, step, trial } = player;
  return withDouble(
    player,
    async (shoot) => new Blob([(await shoot(frame, step, trial)).svg], { type: "image/svg+xml" }),
  );
}

/**
 * @param {Player} player
 * @returns {Promise<Blob>}
 */
export function pngOf(player) {
  const { frame, step, trial } = player;
  return withDouble(player, async (shoot) =>
    (await painted(await shoot(frame, step, trial), 2)).canvas.convertToBlob(),
  );
}

/**
 * Each frame holds only what changed. One that is still too large is made again with fewer frames.
 * @param {Player} player
 * @param {(share: number) => void} report
 * @param {number} most frames
 * @returns {Promise<Blob>}
 */
export async function gifOf(player, report, most = MOST_GIF_FRAMES) {
  const { holds } = player.show;
  const [count, last] = [Math.min(most, holds.length), holds.length - 1];
  // The first steps all, and then ever further apart.
  const frames = Array.from({ length: count }, (_, i) =>
    Math.round(i + (holds.length - count) * (i / (count - 1)) ** 3),
  );
  const gif = gifenc.GIFEncoder();
  await withDouble(player, async (shoot) => {
    const pixelsAt = async (frame) => {
      const pen = await painted(await shoot(frame), 1);
      return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
    };
    const palette = gifenc.quantize((await pixelsAt(last)).data, 255);
    const keeping = { transparent: true, transparentIndex: palette.length };
    let before;
    for (const [i, frame] of frames.entries()) {
      const { data, width, height } = await pixelsAt(frame);
      const now = gifenc.applyPalette(data, palette);
      const changed = now.map((colour, at) => (colour === before?.[at] ? palette.length : colour));
      const held = holds.slice(frame, frames[i + 1]).reduce((sum, hold) => sum + hold);
      const delay = frame === last ? LAST_HOLD_MS : held;
      const colours = before ? keeping : { palette: [...palette, [0, 0, 0]] };
      gif.writeFrame(changed, width, height, { delay, dispose: 1, ...colours });
      before = now;
      report(i / count);
    }
  });
  gif.finish();
  const file = new Blob([gif.bytes()], { type: "image/gif" });
  return file.size > MOST_GIF_BYTES && count > 8 ? gifOf(player, report, count >> 1) : file;
}
