// One chart over the whole screen. The player moves into a dialog, and so plays on.
import { element } from "./dom.js";

/** @returns {number} how much larger type and lines are drawn when they are for a whole room */
export function zoomForScreen() {
  return Math.max(1, Math.min(innerWidth / 900, innerHeight / 520));
}

export class Enlarger {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    /** @type {number | null} the panel that fills the screen */
    this.at = null;
    this.dialog = element("dialog", { class: "gd-enlarged", "aria-label": "One chart, enlarged" });
    this.dialog.onclose = () => this.dialog.open || this.show(null);
    const { signal } = player.lifetime;
    addEventListener("resize", () => this.at !== null && player.reload(), { signal });
    const onFullscreen = () => document.fullscreenElement || this.show(null);
    player.root.addEventListener("fullscreenchange", onFullscreen);
  }

  /** @param {number} at */
  toggle(at) {
    this.show(at === this.at ? null : at);
  }

  /** @param {number | null} at */
  show(at) {
    const { dialog, player } = this;
    const { root, host, panels } = player;
    const before = this.at;
    if (at === before) return;
    const isByKeyboard = Boolean(root.querySelector(":focus-visible"));
    this.at = at;
    player.reload();
    if (before === null) {
      host.style.minHeight = `${host.offsetHeight}px`; // or the page behind would jump
      host.append(dialog);
      dialog.append(root);
      dialog.showModal();
      // In another page's frame, the dialog would fill only that.
      if (window !== top && document.fullscreenEnabled) root.requestFullscreen().catch(() => {});
    } else if (at === null) {
      dialog.close();
      dialog.replaceWith(root);
      host.style.minHeight = "";
    }
    // On a button, the focus would take the Space that is meant for playing.
    if (isByKeyboard) panels[at ?? before]?.enlarge.focus();
    else document.activeElement?.blur();
    dispatchEvent(new Event("resize"));
  }

  /** Marks the panel that is enlarged. A new show may have fewer. */
  mark() {
    const { panels } = this.player;
    if (this.at !== null) this.at = Math.min(this.at, panels.length - 1);
    for (const [i, panel] of panels.entries()) panel.markEnlarged(i === this.at);
  }

  /**
   * F takes the chart that is pointed at, or else the first; a digit takes that chart.
   * @param {string} key
   * @returns {boolean} whether it was such a key
   */
  onKey(key) {
    const { panels } = this.player;
    const matching = (state) => panels.findIndex(({ root }) => root.matches(state));
    const pointed = [":has(:focus-visible)", ":hover"].map(matching).find((i) => i >= 0);
    const at = key.toLowerCase() === "f" ? (this.at ?? pointed ?? 0) : Number(key) - 1;
    if (panels[at]) this.toggle(at);
    return Boolean(panels[at]);
  }
}
