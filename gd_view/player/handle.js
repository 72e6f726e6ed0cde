// Dragging the start: a point on the map, the line itself, or a parabola's dot.

import { times, valuesAt } from "./motion.js";
import { atTheStart, grabDot } from "./parabola_drag.js";
import { rulerOf } from "./ruler.js";

const FINGER = 48; // pixels; a touch further from the handle scrolls the page

/**
 * @param {Handle} handle
 * @param {number[]} heights of the line at its two ends
 * @param {number} grabbedAt
 * @returns {(point: number[]) => number[]} the middle lifts it; either side tilts it about the other
 */
function movingLine({ ends: [left, right], isPinned }, [first, second], grabbedAt) {
  const share = (x) => (x - left) / (right - left);
  if (isPinned) return ([, y]) => [left, right].map((end) => (end * y) / (grabbedAt || 1));
  const at = share(grabbedAt);
  if (at < 0.3) return ([, y]) => [(y - at * second) / (1 - at), second];
  if (at > 0.7) return ([, y]) => [first, (y - (1 - at) * first) / at];
  return ([, y]) => [first, second].map((end) => end + y - first - at * (second - first));
}

/**
 * @param {import("./panel.js").Panel} panel
 * @param {import("./player.js").Player} player
 * @param {Pointer} down
 * @returns {{follow: (event: Pointer) => void, release: (event: Pointer) => void, isATap: boolean} | null}
 */
function grabStart(panel, player, down) {
  const { chart } = panel;
  const { handle } = panel.view;
  let ruler = rulerOf(chart);
  if (!ruler.holds(down)) return null;
  const [x, y] = ruler.pointAt(down);
  const { position } = player;
  const isLine = handle.kind === "line";
  const isKnown = isLine && (position.trial || position.step !== null);
  const now = isKnown ? valuesAt(handle, position.moment(0, position.trial)) : handle.at;
  const move = isLine ? movingLine(handle, now, x) : (point) => point;
  const off = move([x, y]).map((value, i) => (value - now[i]) / ruler.perPixel[isLine ? 1 : i]);
  const isATap = down.pointerType === "touch" && Math.hypot(...off) >= FINGER;
  const follow = (event) => {
    if (!isATap && !panel.isStale) ruler = rulerOf(chart); // the view may have come back in
    const values = move(ruler.pointAt(event));
    const changes = values.map((value, i) => value - handle.at[i]);
    if (!isATap) player.tryOut({ shift: times(handle.inverse, changes) });
    return values;
  };
  const release = async (event) => {
    // A map that had pulled back from a blow-up returns first, so the start stays near the bowl.
    await player.tryOut(player.trial ?? atTheStart(player.motions));
    ruler = rulerOf(chart);
    player.onPick([handle.kind, ...follow(event)]);
  };
  return { follow, release, isATap };
}

/** @type {typeof grabStart} */
export const grab = (panel, player, down) =>
  (panel.parabolas ? grabDot : grabStart)(panel, player, down);

/**
 * @param {import("./panel.js").Panel} panel
 * @param {import("./player.js").Player} player
 */
export function listenForDrags(panel, player) {
  const { chart } = panel;
  chart.addEventListener("touchstart", (event) => player.isHeld && event.preventDefault(), {
    passive: false,
  });
  chart.addEventListener("pointerdown", (down) => {
    if (!panel.view?.handle || !chart.layout || down.button) return;
    const grip = grab(panel, player, down);
    if (!grip) return;
    player.isHeld = !grip.isATap;
    const drag = new AbortController();
    const end = async (event) => {
      drag.abort();
      if (event.type === "pointerup" || player.isFittingByHand) await grip.release(event);
      else player.endTrial();
      player.release();
    };
    window.addEventListener("pointermove", grip.follow, drag);
    window.addEventListener("pointerup", end, drag);
    window.addEventListener("pointercancel", end, drag);
    grip.follow(down);
  });
}
