import { element, withIcon } from "./dom.js";
import { fitAxes, thinTicks } from "./fitting.js";
import { atTheEnd, changesAt, stageAt, staged, themed } from "./frames.js";
import { KeyboardGrip } from "./keyboard_grip.js";
import { Labels, namesFor } from "./labels.js";
import { showNumbers } from "./numbers_table.js";
import { Parabolas } from "./parabolas.js";
import { cameraOf, labelLayerOf } from "./plotly_internals.js";

const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
  scrollZoom: false,
  doubleClick: false,
};
// Moving scatter traces without a redraw is the one way in which Plotly is quick enough.
const AT_ONCE = {
  transition: { duration: 0 },
  frame: { duration: 0, redraw: false },
  mode: "immediate",
};
const SOLID_FRAME_MS = 140;
const ICONS = {
  enlarge: "M7 14H5v5h5v-2H7zm-2-4h2V7h3V5H5zm12 7h-3v2h5v-5h-2zM14 5v2h3v3h2V5z",
  shrink: "M5 16h3v3h2v-5H5zm3-8H5v2h5V5H8zm6 11h2v-3h3v-2h-5zm2-11V5h-2v5h5V8z",
  table: "M4 5v14h16V5zm7 12H6v-4h5zm0-6H6V7h5zm7 6h-5v-4h5zm0-6h-5V7h5z",
};

/**
 * @param {Record<string, any>} one
 * @param {Record<string, any>} other
 * @returns {boolean}
 */
function isSame(one, other) {
  return Object.entries(one).every(([name, values]) => {
    const before = other[name];
    return values.length === before?.length && values.every?.((value, i) => value === before[i]);
  });
}

/** One chart, with a tab for each of its views. */
export class Panel {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.plotly = player.plotly;
    this.tabs = element("div", { class: "gd-tabs" });
    this.note = element("span", { class: "gd-note" });
    this.chart = element("div", { class: "gd-chart", role: "img" });
    this.tools = element("span", { class: "gd-tools" });
    this.numbers = element("button", { type: "button", class: "gd-quiet" });
    this.numbers.onclick = () => showNumbers(this.view, player.root);
    this.enlarge = element("button", { type: "button" });
    this.enlarge.onclick = () => player.enlarger.toggle(player.panels.indexOf(this));
    this.grip = new KeyboardGrip(this);
    const corner = element("span", { class: "gd-corner" }, this.numbers, this.enlarge);
    const caption = element("figcaption", {}, this.tabs, this.tools, this.note, corner);
    this.root = element("figure", { class: "gd-panel" }, caption, this.chart, this.grip.root);
    /** @type {string | null} the tab that the viewer chose, which outlives a new run */
    this.chosen = null;
    /** @type {number | null} the run that was picked out by its name */
    this.picked = null;
    this.redrawn = new MutationObserver(() => this.onRedrawn());
    this.chart.addEventListener("pointerdown", () => {
      this.held = true;
      const release = () => {
        this.held = false;
      };
      window.addEventListener("pointerup", release, { once: true });
    });
  }

  /**
   * @param {{views: View[], selected: number}} content
   * @param {Look} look
   */
  load({ views, selected }, look) {
    const shown = views.find((view) => view.name === this.chosen) ?? views[selected];
    const hadFocus = this.tabs.contains(document.activeElement);
    const tab = (view) => {
      const button = element("button", { type: "button" }, view.name);
      button.setAttribute("aria-pressed", String(view === shown));
      button.onclick = () => {
        this.chosen = view.name;
        this.load({ views, selected }, look);
        this.player.render();
      };
      return button;
    };
    this.tabs.replaceChildren(
      ...(views.length > 1 ? views.map(tab) : [element("strong", {}, shown.name)]),
    );
    if (hadFocus) this.tabs.querySelector("[aria-pressed=true]")?.focus();
    this.note.textContent = this.note.title = shown.note;
    this.chart.setAttribute("aria-label", `${shown.name}. ${shown.summary} ${shown.note}`);
    withIcon(this.numbers, "This chart's numbers", ICONS.table).hidden = !shown.numbers.length;
    this.chart.classList.toggle("gd-draggable", Boolean(shown.handle));
    this.view = themed(shown, look);
    Object.assign(this.view.layout.font, { family: look.font, size: 13 * look.zoom });
    this.parabolas = shown.parabolas && new Parabolas(this.view.parabolas, look);
    const rows = Math.ceil((shown.parabolas?.panels.length ?? 0) / 3);
    const names = shown.row_names[0]?.length ?? 0;
    this.root.style.setProperty("--gd-wanted", `${Math.max(120 * rows, 26 * names + 60)}px`);
    this.loadTools();
    this.grip.load(this.view);
    this.isStale = true;
  }

  /** @param {boolean} isEnlarged */
  markEnlarged(isEnlarged) {
    this.root.classList.toggle("gd-chosen", isEnlarged);
    if (isEnlarged) withIcon(this.enlarge, "Return to the page", ICONS.shrink, "Esc");
    else withIcon(this.enlarge, "Fill the screen", ICONS.enlarge, "F");
  }

  /** The menu of a map's planes, or the button that lets a hand fit the coefficients. */
  loadTools() {
    const { player, view } = this;
    const hadFocus = this.tools.contains(document.activeElement);
    this.tools.replaceChildren();
    this.byHand = null;
    if (view.planes && player.onPlane) {
      const options = view.planes.choices.map(([value, name]) =>
        element("option", { value }, name),
      );
      const menu = element("select", { "aria-label": "The map's axes" }, ...options);
      menu.value = view.planes.at;
      menu.onchange = () => {
        this.chosen = view.name;
        player.onPlane(menu.value);
      };
      this.tools.append(element("label", {}, "Axes ▾", menu));
    } else if (view.parabolas && view.handle && !player.show.byHand) {
      this.byHand = element("button", { type: "button" });
      this.byHand.onclick = () => {
        this.chosen = view.name;
        return player.isFittingByHand ? player.handOver() : player.fitByHand();
      };
      this.tools.append(this.byHand);
    }
    if (hadFocus) this.tools.querySelector("select, button")?.focus();
  }

  /** @param {Trial | null} trial */
  describe(trial) {
    const moves = this.byHand ? trial?.moves : undefined;
    this.root.classList.toggle("gd-by-hand", moves !== undefined);
    const ending = this.player.onPlace ? "Let descent go on" : "Back to the run";
    const texts = new Map([
      [this.byHand, moves === undefined ? "Fit by hand" : ending],
      [
        this.note,
        moves === undefined ? this.view.note : `${this.view.handle.challenge} Moves: ${moves}.`,
      ],
    ]);
    for (const [node, text] of texts)
      if (node && node.textContent !== text) node.textContent = text;
  }

  /**
   * @param {Position} position
   * @param {boolean} isPassing whether another frame follows at once
   */
  async draw(position, isPassing) {
    const { trial } = position;
    const isLeftOut = Boolean(trial && !this.view.trial);
    this.root.classList.toggle("gd-left-out", isLeftOut);
    this.root.classList.toggle("gd-trying", Boolean(trial && (trial.alpha || !this.view.handle)));
    this.describe(position.trial);
    if (isLeftOut && !this.isStale) return;
    this.drawing = this.plot(position, isPassing);
    await this.drawing;
  }

  /**
   * @param {Position} position
   * @param {boolean} isPassing
   */
  async plot(position, isPassing) {
    const { plotly, chart, view } = this;
    const traces = view.tracks.map((track) => track.trace);
    // Asking for the size lays the whole page out, so it is not done at every frame.
    if (this.isStale || !this.size) this.size = [chart.clientWidth, chart.clientHeight];
    const [width, height] = this.size;
    if (width < 20 || height < 20) return;
    const camera = this.keepCamera();
    const stage = stageAt(view, position);
    const isResized = width !== chart.layout?.width || height !== chart.layout?.height;
    const isNew = this.isStale || isResized || stage !== this.stage;
    const grid = isNew && this.parabolas?.layOut(width, height, Boolean(position.trial));
    const changes = changesAt(view, position, this.parabolas?.partsAt(position));
    if (isNew) {
      this.stage = stage;
      const data = structuredClone(view.data);
      for (const [i, { line, marker, ...points }] of changes.entries()) {
        const trace = Object.assign(data[traces[i]], points);
        if (line) Object.assign(trace.line, line);
        if (marker) Object.assign(trace.marker, marker);
      }
      const layout = { ...staged(view.layout, stage), ...grid, width, height };
      layout.annotations = [...(layout.annotations ?? []), ...namesFor(view, this.size)];
      fitAxes(layout, view.row_names);
      if (camera && layout.scene) layout.scene.camera = camera;
      this.isStale = false;
      for (const trace of data) {
        if (this.picked !== null && (trace.meta ?? this.picked) !== this.picked)
          trace.opacity = 0.15;
      }
      this.redrawn.disconnect();
      await plotly.react(chart, data, layout, CONFIG);
      chart.removeAllListeners("plotly_clickannotation");
      chart.on("plotly_clickannotation", ({ index }) => {
        const run = view.data[view.names.at(index - layout.annotations.length).trace].meta;
        this.player.pickOut(run === this.picked ? null : run);
      });
      const placeWords = () => {
        thinTicks(chart);
        this.labels = new Labels(chart, view, atTheEnd(view, data, position), position.frame);
      };
      placeWords();
      // A size that changed and changed back within one frame is never reported.
      if (chart.clientWidth !== width || chart.clientHeight !== height) {
        this.size = null;
        this.player.render();
      }
      // Plotly draws once more by itself when a font has arrived.
      this.redrawn.observe(labelLayerOf(chart), { childList: true });
      this.onRedrawn = () => {
        if (!this.labels.areLost) return;
        placeWords();
        this.labels.update(this.player.position, this.player.isPlaying);
      };
    } else if (view.layout.scene) {
      await this.drawSolid(changes, traces, isPassing);
    } else {
      // Each trace slows the frame, so those that have not moved are left alone.
      const hasMoved = (_, i) => !isSame(changes[i], this.changes[i]);
      const moved = { data: changes.filter(hasMoved), traces: traces.filter(hasMoved) };
      if (moved.traces.length) await plotly.animate(chart, moved, AT_ONCE);
    }
    this.changes = changes;
    this.labels.update(position, isPassing);
  }

  /**
   * Plotly's next draw would otherwise undo part of a turn.
   * @returns {object | undefined} the camera of the 3-D view on screen
   */
  keepCamera() {
    const camera = cameraOf(this.chart);
    if (camera) this.chart.layout.scene.camera = camera;
    return camera;
  }

  /**
   * A 3-D chart needs a whole redraw, so it gets fewer frames, and none while it is being turned.
   * @param {Record<string, number[]>[]} changes
   * @param {number[]} traces
   * @param {boolean} isPassing
   */
  async drawSolid(changes, traces, isPassing) {
    if (isPassing && (this.held || performance.now() - this.drawnAt < SOLID_FRAME_MS)) return;
    const update = Object.fromEntries(["x", "y", "z"].map((k) => [k, changes.map((c) => c[k])]));
    await this.plotly.restyle(this.chart, update, traces);
    this.drawnAt = performance.now();
  }

  /** Purged in the middle of a draw, Plotly throws or never finishes, which stops the player. */
  async destroy() {
    this.root.remove();
    await Promise.allSettled([this.drawing]);
    this.redrawn.disconnect();
    this.plotly.purge(this.chart);
  }
}
