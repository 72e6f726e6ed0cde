// Whatever a pointer can do on a chart, with keys: they move a pointer of their own.
import { element } from "./dom.js";
import { grab } from "./handle.js";
import { valuesAt } from "./motion.js";
import { cameraOf } from "./plotly_internals.js";
import { rulerOf } from "./ruler.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 8; // pixels; with Shift, one
const TURN = Math.PI / 18;
const LETTING_GO = "Shift is finer. Enter lets go, and Escape undoes it.";
// `chooses` is the direction, across or down, whose keys choose what the other two move.
const KINDS = {
  point: { name: "Move the start", hint: `Arrow keys move the start. ${LETTING_GO}` },
  line: {
    name: "Move the line",
    hint: `← and → choose an end or the middle; ↑ and ↓ move it. ${LETTING_GO}`,
    chooses: 0,
  },
  coefficients: {
    name: "Move a dot",
    hint: `↑ and ↓ choose a dot; ← and → move it. ${LETTING_GO}`,
    chooses: 1,
  },
  camera: { name: "Turn the chart", hint: "Arrow keys turn the chart." },
  runs: { name: "Pick out a line", hint: "Arrow keys pick out one line after another." },
};

/** A stop for the Tab key that is seen only while it has the focus. */
export class KeyboardGrip {
  /** @param {import("./panel.js").Panel} panel */
  constructor(panel) {
    this.panel = panel;
    this.hint = element("span");
    this.status = element("span", { class: "gd-unseen", role: "status" });
    this.ring = element("i");
    const attributes = { class: "gd-grip", tabindex: "0", role: "application" };
    this.root = element("div", attributes, this.hint, this.status, this.ring);
    this.root.onkeydown = (event) => this.onKey(event);
    this.root.onfocus = () => this.choose(0);
    this.root.onblur = () => this.letGo();
    this.chosen = 0;
    /** @type {{grip: any, pointer: Pointer} | null} */
    this.held = null;
  }

  /** @param {Record<string, any>} view */
  load({ handle, layout, names, data }) {
    this.runs = names.filter(({ trace }) => "meta" in data[trace]);
    this.kind = handle?.kind ?? (layout.scene ? "camera" : this.runs.length > 1 ? "runs" : null);
    this.root.hidden = !this.kind;
    if (!this.kind) return;
    this.hint.textContent = KINDS[this.kind].hint;
    this.root.ariaLabel = `${KINDS[this.kind].name}. ${KINDS[this.kind].hint}`;
  }

  /** @returns {{name: string, pointer: Pointer}[]} what can be taken hold of, where it now is */
  get holds() {
    const { chart, view, parabolas, changes, player } = this.panel;
    const { handle } = view;
    if (!handle || !changes) return [];
    const hold = (name, [clientX, clientY]) => ({ name, pointer: { clientX, clientY } });
    if (parabolas) {
      const { left, bottom } = chart.getBoundingClientRect();
      const { x, y, text } = changes[view.tracks.findIndex(({ part }) => part === "dots")];
      const { names } = parabolas;
      return names.map((name, i) =>
        hold(`${name}, ${text[names.length + i]}`, [left + x[i], bottom - y[i]]),
      );
    }
    const { position } = player;
    const { box, pixelsOf } = rulerOf(chart);
    const within = ([x, y]) => [
      Math.min(Math.max(x, box.left + 1), box.right - 1),
      Math.min(Math.max(y, box.top + 1), box.bottom - 1),
    ];
    const isKnown = position.trial || (handle.ends && position.step !== null);
    const [a, b] = isKnown ? valuesAt(handle, position.moment(0, position.trial)) : handle.at;
    if (!handle.ends) return [hold("The start", within(pixelsOf(a, b)))];
    const [left, right] = handle.ends;
    return [
      hold("The middle", within(pixelsOf((left + right) / 2, (a + b) / 2))),
      hold("The right end", within(pixelsOf(right, b))),
      hold("The left end", within(pixelsOf(left, a))),
    ];
  }

  /** @param {number} by */
  choose(by) {
    const { holds } = this;
    if (this.panel.player.isFittingByHand) this.letGo();
    this.held &&= { ...this.held, pointer: null };
    this.chosen = (this.chosen + by + holds.length) % holds.length || 0;
    this.point();
  }

  /** Rings what is chosen, and says it. */
  point() {
    const { name, pointer } = this.holds[this.chosen] ?? {};
    this.ring.hidden = !pointer;
    if (!pointer) return;
    const { left, top } = this.root.getBoundingClientRect();
    this.ring.style.translate = `${pointer.clientX - left}px ${pointer.clientY - top}px`;
    const said = [...this.panel.player.controls.readout.children];
    const read = ({ firstChild, lastChild }) =>
      `${firstChild.textContent} ${lastChild.textContent}`;
    this.status.textContent = [name, ...said.map(read)].join(", ");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, shiftKey } = event;
    const arrow = ARROWS[key];
    if (!(arrow || (this.held && (key === "Enter" || key === "Escape")))) return;
    event.preventDefault();
    const { chooses } = KINDS[this.kind];
    if (!arrow) this.letGo(key === "Escape");
    else if (this.kind === "camera") this.turn(arrow);
    else if (this.kind === "runs") this.pickNext(arrow[0] + arrow[1]);
    else if (arrow[chooses]) this.choose(arrow[chooses]);
    else this.move(arrow.map((by) => by * (shiftKey ? 1 : STRIDE)));
  }

  /** @param {number[]} by pixels right and down */
  async move([dx, dy]) {
    const { panel } = this;
    const from = this.held?.pointer ?? this.holds[this.chosen].pointer;
    const grip = this.held?.pointer ? this.held.grip : grab(panel, panel.player, from);
    if (!grip) return;
    this.held = { grip, pointer: { clientX: from.clientX + dx, clientY: from.clientY + dy } };
    panel.player.isHeld = true;
    grip.follow(this.held.pointer);
    this.last = this.held.pointer;
    await panel.player.rendering;
    this.point();
  }

  /** @param {boolean} isUndone */
  async letGo(isUndone = false) {
    const { held, panel } = this;
    if (!held) return;
    this.held = null;
    if (isUndone && !panel.player.isFittingByHand) panel.player.endTrial();
    else await held.grip.release(this.last);
    panel.player.release();
    this.ring.hidden = !panel.player.isFittingByHand;
  }

  /** @param {number[]} arrow */
  turn([across, down]) {
    const { chart, plotly } = this.panel;
    const camera = cameraOf(chart);
    const { x, y, z } = camera.eye;
    const [length, round] = [Math.hypot(x, y, z), Math.atan2(y, x) - across * TURN];
    const up = Math.min(Math.max(Math.asin(z / length) + down * TURN, -1.4), 1.4);
    const flat = length * Math.cos(up);
    const eye = { x: flat * Math.cos(round), y: flat * Math.sin(round), z: length * Math.sin(up) };
    plotly.relayout(chart, { "scene.camera": { ...camera, eye } });
  }

  /** @param {number} by */
  pickNext(by) {
    const { view, picked, player } = this.panel;
    const runs = [null, ...this.runs.map(({ trace }) => view.data[trace].meta)];
    const at = (runs.indexOf(picked) + by + runs.length) % runs.length;
    this.status.textContent = this.runs[at - 1]?.texts[0] ?? "All the lines";
    player.pickOut(runs[at]);
  }
}
