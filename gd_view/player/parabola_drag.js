// Dragging a parabola's dot, and fitting every coefficient that way.
import { themed } from "./frames.js";
import { momentOf, valuesAt } from "./motion.js";

const FINGER = 32; // pixels; a touch further from a dot scrolls the page
const FAR_OFF = 1e3; // times the first J − J*: a hand then begins from the start instead

/**
 * @param {import("./player.js").Player} player
 * @param {Handle} handle
 * @returns {Trial} a start where the run now is
 */
function takenInHand({ position, motions }, { iterations, places }) {
  if (position.trial?.shift) return position.trial;
  const [run] = motions.runs;
  const [first] = run.places;
  const shift = places
    ? places[position.frame].map((place, k) => place - first[k])
    : momentOf(run, position.step).moved;
  const isFarOff = momentOf(run, 0, { shift }).excess > FAR_OFF * momentOf(run, 0).excess;
  return isFarOff && momentOf(run, 0).excess > 0
    ? atTheStart(motions)
    : { shift, iteration: position.step ?? iterations[position.frame] };
}

/**
 * @param {Motions} motions
 * @returns {Trial}
 */
export function atTheStart({ runs: [run] }) {
  return { shift: run.places[0].map(() => 0), iteration: 0 };
}

/**
 * @param {import("./player.js").Player} player whose trial is a hand's
 * @returns {{iteration: number, placed: Record<number, number>}} what the server needs to go on
 */
export function placesOf({ show, look, position, trial }) {
  const sent = show.panels.flatMap(({ views }) => views).find((view) => view.parabolas);
  const grid = themed(sent.parabolas, look);
  const values = valuesAt(grid.follow.values, position.moment(0, trial));
  const isZero = (i) => Math.abs(values[i]) < grid.follow.values.negligible[i];
  const placed = grid.panels.map(({ index }, i) => [index, isZero(i) ? 0 : values[i]]);
  return { iteration: trial.iteration ?? 0, placed: Object.fromEntries(placed) };
}

/**
 * @param {import("./panel.js").Panel} panel
 * @param {import("./player.js").Player} player
 * @param {Pointer} down
 * @returns {{follow: (event: Pointer) => void, release: () => void} | null} null if it missed
 */
export function grabDot({ chart, parabolas, view, changes }, player, down) {
  const { left, bottom } = chart.getBoundingClientRect();
  const pointAt = (event) => [event.clientX - left, bottom - event.clientY];
  const i = parabolas.panelAt(pointAt(down));
  if (i < 0) return null;
  const dots = changes[view.tracks.findIndex(({ part }) => part === "dots")];
  const [x, y] = pointAt(down);
  const isOnTheDot = Math.hypot(x - dots.x[i], y - dots.y[i]) < FINGER;
  if (down.pointerType === "touch" && !isOnTheDot) return null;

  const before = takenInHand(player, view.handle);
  const [run] = player.motions.runs;
  const state = parabolas.stateOf(momentOf(run, 0, before));
  const { middle, span } = parabolas.windowOf(i, state);
  const box = parabolas.boxes[i];
  const ends = [middle - span / 2, middle + span / 2];
  // The directions are at right angles, so a coefficient's row is also the way to move it alone.
  const row = parabolas.grid.follow.values.matrix[i];
  const shiftTo = (value) => before.shift.map((by, k) => by + (value - state.values[i]) * row[k]);
  const top = Math.max(...ends.map((end) => momentOf(run, 0, { shift: shiftTo(end) }).excess));
  const grip = isOnTheDot ? x - dots.x[i] : 0;
  return {
    follow(event) {
      const value = middle + span * ((pointAt(event)[0] - grip - box.left) / box.width - 0.5);
      const shift = shiftTo(Math.min(Math.max(value, ends[0]), ends[1]));
      player.tryOut({ ...before, shift, top, held: { panel: i, span } });
    },
    release() {
      if (!player.trial?.shift) return; // a key has ended the trial meanwhile
      const { moves } = before;
      player.tryOut({
        ...player.trial,
        held: null,
        moves: moves === undefined ? moves : moves + 1,
      });
      if (moves === undefined && player.onPlace) player.handOver();
      if (player.show.byHand) player.onPlace?.(placesOf(player));
    },
  };
}
