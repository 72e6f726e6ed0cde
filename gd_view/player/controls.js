import { dialFor } from "./dials.js";
import { element, withIcon } from "./dom.js";
import { themed } from "./frames.js";
import { valuesAt } from "./motion.js";
import { textsOf } from "./numbers.js";

const ICONS = {
  restart: "M12 5V1L7 6l5 5V7a6 6 0 1 1-6 6H4a8 8 0 1 0 8-8z",
  back: "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  forward: "M6 18l8.5-6L6 6zM16 6v12h2V6z",
  play: "M8 5v14l11-7z",
  pause: "M6 19h4V5H6zm8-14v14h4V5z",
};
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };

/** The buttons, the scrubber and the readout. */
export class Controls {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    const button = (name, outline, action) => {
      const node = withIcon(element("button", { type: "button" }), name, outline);
      node.onclick = action;
      return node;
    };
    this.toggle = button("Play", ICONS.play, () => player.toggle());
    this.toggle.className = "gd-toggle";
    this.scrubber = element("input", {
      type: "range",
      min: "0",
      "aria-label": "Scrub the timeline",
    });
    this.scrubber.oninput = () => player.seek(Number(this.scrubber.value));
    const speeds = SPEEDS.map((speed) => element("option", { value: `${speed}` }, `${speed}×`));
    const speed = element("select", { "aria-label": "Speed" }, ...speeds);
    speed.value = "1";
    speed.onchange = () => {
      player.speed = Number(speed.value);
    };
    this.readout = element("dl", { class: "gd-readout" });
    const bar = element(
      "div",
      { class: "gd-bar" },
      button("Restart", ICONS.restart, () => player.uncover() || player.play(0)),
      button("Step back", ICONS.back, () => player.stepBy(-1)),
      this.toggle,
      button("Step forward", ICONS.forward, () => player.stepBy(1)),
      this.scrubber,
      speed,
    );
    this.dials = element("div", { class: "gd-dials" });
    this.root = element("div", { class: "gd-controls" }, bar, this.dials, this.readout);
  }

  /**
   * @param {Show} show
   * @param {Look} look
   */
  load(show, look) {
    this.show = show;
    this.follows = show.readout.map(([, , follow]) => themed(follow, look));
    const isStill = show.holds.length < 2 && !this.player.heldBack;
    this.root.classList.toggle("gd-still", isStill || show.dials.length > 0);
    const held = this.dials.contains(document.activeElement) && document.activeElement.name;
    this.dials.replaceChildren(...show.dials.map((dial) => dialFor(this.player, dial)));
    if (held) this.dials.querySelector(`[name=${held}]`)?.focus();
    this.root.hidden = isStill && !show.readout.length;
    const isBrief = show.readout.length === 1 || show.arrangement === "wide" || look.isSpare;
    this.root.classList.toggle("gd-brief", Boolean(isBrief));
    this.scrubber.max = `${show.holds.length - 1}`;
    this.values = show.readout.map(([, texts]) => {
      // Room for the longest value, so that the line does not shake while it plays.
      const longest = Math.max(...texts.map((text) => text.length));
      return element("dd", { style: `min-width: min(${longest * 0.92}ch, 30vw)` });
    });
    this.readout.replaceChildren(
      ...show.readout.map(([name], i) =>
        element("div", {}, element("dt", {}, name), this.values[i]),
      ),
    );
  }

  /** @param {Position} position */
  update(position) {
    const { isPlaying } = this.player;
    const { frame, trial, isBetween } = position;
    const moment = (trial || isBetween) && position.moment(0, trial);
    this.scrubber.value = `${trial?.shift ? 0 : frame}`;
    this.show.readout.forEach(([, texts], i) => {
      const follow = this.follows[i];
      const found =
        moment && follow && valuesAt(follow, trial ? moment : { ...moment, step: position.step });
      this.values[i].textContent = !moment ? texts[frame] : found ? textsOf(found, follow)[0] : "–";
    });
    this.scrubber.setAttribute("aria-valuetext", this.values[0]?.textContent ?? "");
    const name = isPlaying ? "Pause" : "Play";
    if (this.toggle.title === name) return;
    withIcon(this.toggle, name, isPlaying ? ICONS.pause : ICONS.play);
  }

  /**
   * Listens in the capture phase, or a slider that was just touched would take PageDown for itself.
   * @param {KeyboardEvent} event
   */
  onKey(event) {
    const { key, target } = event;
    const { player } = this;
    if (event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented) return;
    let owners = `textarea, canvas, .gd-numbers, [role=dialog], [role=listbox],
      [aria-expanded=true]:not(button)`;
    if (!key.startsWith("Page")) owners += ", select, input:not([type=range])";
    if (/^\w$/.test(key)) {
      // A letter must not act from just anywhere, where speech input could set it off.
      const isMeant =
        player.takesLetters || player.root.matches(":hover, :focus-within, :modal > *");
      if (isMeant && !target.closest?.(owners) && player.enlarger.onKey(key))
        event.preventDefault();
      return;
    }
    const moves = player.last > 0 || player.heldBack || player.onPast;
    if (!moves || !(key === " " || key in STEP_KEYS)) return;
    if (!key.startsWith("Page")) owners += ", [role=radiogroup]";
    if (key === " ") owners += ", button, summary, a";
    if (key.startsWith("Arrow")) owners += ", input, [role=slider], [role=application], .gd-table";
    if (target.closest?.(owners) || (key.startsWith("Page") && !player.takesPageKeys)) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.show.dials.length) key.startsWith("Page") && player.onPast?.(STEP_KEYS[key]);
    else if (key === " " || (key === "PageDown" && player.heldBack)) player.toggle();
    else if (!player.stepBy(STEP_KEYS[key]) && key.startsWith("Page"))
      player.onPast?.(STEP_KEYS[key]);
  }
}
