import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { Enlarger, zoomForScreen } from "./enlarging.js";
import { ExportMenu } from "./export_menu.js";
import { themed } from "./frames.js";
import { listenForDrags } from "./handle.js";
import { Panel } from "./panel.js";
import { atTheStart, placesOf } from "./parabola_drag.js";
import { labelStyles } from "./plotly_internals.js";
import { Position } from "./position.js";
import { inTwoCharts, isCrowded } from "./two_charts.js";

export { zoomForScreen };

const ARRANGEMENTS = {
  pair: "row gd-pair",
  versus: "row gd-versus",
  led: "row gd-wide",
  wide: "feature gd-wide",
};

/** Plays a Show: a few panels on one timeline. It knows nothing of what they mean. */
export class Player {
  /**
   * @param {HTMLElement} host
   * @param {any} plotly
   * @param {{isDouble?: boolean}} options a double is only drawn to be exported
   */
  constructor(host, plotly, { isDouble = false } = {}) {
    this.host = host;
    this.plotly = plotly;
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {(pick: [string, number, number]) => void} a handle's kind, and where it was let go */
    this.onPick = () => {};
    /** @type {((places: object) => void) | null} runs on from a hand's coefficients, given a server */
    this.onPlace = null;
    /** @type {((axes: string) => void) | null} likewise, draws the map on another plane */
    this.onPlane = null;
    /** @type {((by: number) => void) | null} what a page key does beyond the timeline's ends */
    this.onPast = null;
    this.frame = 0;
    /** @type {number | null} the iteration, if it lies between this frame and the next */
    this.step = null;
    /** @type {Trial | null} */
    this.trial = null;
    this.last = 0;
    this.speed = 1;
    this.isPlaying = false;
    this.isHeld = false;
    this.takesPageKeys = true;
    this.takesLetters = false; // also when it is not pointed at
    /** @type {Show | null} the run that waits behind the still picture on show */
    this.heldBack = null;
    this.caption = "";
    /** @type {() => Promise<void>} waits until any edit on its way to a server has been drawn */
    this.upToDate = async () => {};
    /** @type {(frame: number) => void} */
    this.onFrame = () => {};
    /** @type {{folder: string, files: string[], plotly: string} | null} to save it as HTML from */
    this.sources = null;
    this.stage = element("div");
    this.controls = new Controls(this);
    this.root = element("div", { class: "gd-player" }, this.stage, this.controls.root);
    this.root.prepend(element("p", { class: "gd-said" })); // for a page to fill, while enlarged
    this.root.append(element("style", {}, labelStyles()));
    host.append(this.root);
    this.lifetime = new AbortController();
    this.enlarger = new Enlarger(this);
    this.sizes = new ResizeObserver(() => {
      for (const panel of this.panels) panel.size = null;
      this.reload();
      this.render();
    });
    if (isDouble) return;
    this.root.append(new ExportMenu(this).root);
    const listening = { capture: true, signal: this.lifetime.signal };
    window.addEventListener("keydown", (event) => this.controls.onKey(event), listening);
  }

  /**
   * @param {Show} sent
   * @param {Look} usual while no chart is enlarged
   */
  load(sent, usual) {
    this.given = [sent, usual];
    const { at } = this.enlarger;
    const isFolded = usual.isSpare || isCrowded(sent, this.host.clientWidth);
    const show = isFolded ? inTwoCharts(sent) : sent;
    const look = { ...usual, isFolded, at, zoom: at === null ? usual.zoom : zoomForScreen() };
    const isNew = show.id !== this.show?.id;
    // A drag is measured from the run that it began on, so the next run waits for its end.
    if (this.isHeld && isNew) return;
    // After a reload, her moves arrive a moment after the picture.
    if (!isNew && show.byHand?.moves > this.trial?.moves) this.fitByHand(show.byHand);
    if (!isNew && JSON.stringify(look) === JSON.stringify(this.look)) return;
    // Another α or method is no reason to lose a fit by hand.
    const startOf = ({ motions }) =>
      JSON.stringify([motions?.runs[0].curvatures, themed(motions, look)?.runs[0].places[0]]);
    const wasByHand = this.isFittingByHand && !show.byHand && !this.show.byHand;
    const fit = wasByHand && startOf(show) === startOf(this.show) && this.trial;
    this.show = show;
    this.look = look;
    this.motions = themed(show.motions, look);
    this.last = show.holds.length - 1;
    const arrangement = ARRANGEMENTS[show.arrangement] ?? show.arrangement;
    this.stage.className = at === null ? `gd-stage gd-${arrangement}` : "gd-alone";
    this.root.style.setProperty("--gd-zoom", `${look.zoom}`);
    while (this.panels.length > show.panels.length) this.panels.pop().destroy();
    while (this.panels.length < show.panels.length) {
      const panel = new Panel(this);
      listenForDrags(panel, this);
      this.panels.push(panel);
      this.stage.append(panel.root);
      this.sizes.observe(panel.chart);
    }
    for (const [i, panel] of this.panels.entries()) panel.load(show.panels[i], look);
    this.enlarger.mark();
    if (isNew) for (const panel of this.panels) panel.picked = null;
    this.controls.load(show, look);
    const prefersStill = window.matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (fit) this.fitByHand(fit);
    else if (!isNew) this.render();
    else if (show.byHand) this.fitByHand(show.byHand);
    else if (show.restAt !== null || prefersStill) this.seek(show.restAt ?? this.last);
    else this.play(0);
  }

  reload() {
    this.load(...this.given);
  }

  /** Once a dragged start has been let go. */
  release() {
    this.isHeld = false;
    this.reload();
  }

  /** @returns {boolean} whether a run was held back, which now plays */
  uncover() {
    const show = this.heldBack;
    this.heldBack = null;
    if (show) this.load(show, this.given[1]);
    return Boolean(show);
  }

  /** @returns {string[]} for each frame, since a dial's frames show other models */
  get captions() {
    const { holds, captions, restAt } = this.show;
    return holds.map((_, frame) => (frame !== restAt && captions[frame]) || this.caption);
  }

  /** @returns {Position} */
  get position() {
    return new Position(this.motions, this.frame, this.step, this.trial);
  }

  /**
   * @param {number} frame
   * @param {number | null} step
   * @returns {Promise<void>} once it is drawn
   */
  seek(frame, step = null) {
    Object.assign(this, { isPlaying: false, step, trial: null });
    this.frame = Math.max(0, Math.min(this.last, frame));
    return this.render();
  }

  /**
   * Late frames lie many iterations apart, but a step is always one.
   * @param {number} by
   * @returns {boolean} whether there was such a step
   */
  stepBy(by) {
    if (by > 0 && this.uncover()) this.seek(0);
    const steps = this.motions?.steps;
    const wanted = steps ? (this.step ?? steps[this.frame]) + by : this.frame + by;
    if (wanted < 0 || wanted > (steps?.at(-1) ?? this.last)) return false;
    if (steps)
      this.seek(
        steps.findLastIndex((step) => step <= wanted),
        wanted,
      );
    else this.seek(wanted);
    return true;
  }

  /** @param {number} frame */
  play(frame) {
    Object.assign(this, { frame, step: null, trial: null, dueAt: null });
    this.isPlaying = frame < this.last;
    this.render();
  }

  /**
   * Shows the run that a hand would get by letting go, until a new show comes or `endTrial`.
   * @param {Trial} trial
   * @returns {Promise<void>} once it is drawn
   */
  tryOut(trial) {
    Object.assign(this, { isPlaying: false, trial });
    return this.render();
  }

  /** @param {number | null} run the one that stays bright, or null for all */
  pickOut(run) {
    for (const panel of this.panels) Object.assign(panel, { picked: run, isStale: true });
    this.render();
  }

  endTrial() {
    if (this.trial && !this.isFittingByHand) this.play(0);
  }

  /** @returns {boolean} whether a dot that is let go stays, so that the next can be moved */
  get isFittingByHand() {
    return this.trial?.moves !== undefined;
  }

  /** @param {Trial} fit */
  fitByHand(fit = { ...atTheStart(this.motions), moves: 0 }) {
    const { handle } = this.panels.find((panel) => panel.parabolas)?.view ?? {};
    if (!handle) return this.play(0);
    // The tabs that suit a blow-up cannot follow a hand.
    for (const [i, panel] of this.panels.entries())
      if (!panel.parabolas) panel.load({ ...this.show.panels[i], selected: 0 }, this.look);
    Object.assign(this, { frame: 0, step: null });
    this.tryOut({ ...fit, colour: handle.color });
  }

  /** Descent goes on from where a hand has left the coefficients. A saved figure plays its own run. */
  handOver() {
    if (!this.onPlace || this.trial.moves === 0) return this.play(0);
    const places = placesOf(this);
    this.tryOut({ shift: this.trial.shift, top: this.trial.top, iteration: 0 });
    this.onPlace(places);
  }

  toggle() {
    if (this.uncover()) return;
    if (this.isFittingByHand) this.handOver();
    else if (this.isPlaying) this.seek(this.frame);
    else this.play(this.frame < this.last && !this.trial ? this.frame : 0);
  }

  /** Draws until nothing is left to draw. Calls that arrive meanwhile join the running loop. */
  render() {
    this.isDirty = true;
    if (this.show && !this.isRendering) this.rendering = this.renderAll();
    return this.rendering;
  }

  async renderAll() {
    this.isRendering = true;
    try {
      while ((this.isDirty || this.isPlaying) && !this.lifetime.signal.aborted) {
        if (this.isDirty) await this.drawFrame();
        if (this.isPlaying) this.advance();
        if (this.isPlaying && !this.isDirty) await new Promise(requestAnimationFrame);
      }
    } finally {
      this.isRendering = false;
    }
  }

  async drawFrame() {
    const { frame, position, show, isPlaying } = this;
    this.isDirty = false;
    this.controls.update(position);
    this.onFrame(frame);
    if (this.onPlace) document.body.classList.toggle("gd-fitting", this.isFittingByHand);
    await Promise.all(this.panels.map((panel) => panel.draw(position, isPlaying)));
    const trial = JSON.stringify(position.trial);
    Object.assign(this.root.dataset, { show: show.id, frame, playing: isPlaying, trial });
  }

  /** Moves on if this frame has had its time. Only the quicker speeds ever skip frames. */
  advance() {
    if (this.isDirty) return;
    const now = performance.now();
    const hold = () => this.show.holds[this.frame] / this.speed;
    this.dueAt ??= now + hold();
    for (let steps = 0; steps < this.speed && now >= this.dueAt && this.isPlaying; steps++) {
      this.frame += 1;
      this.dueAt = Math.max(this.dueAt, now - 40) + hold();
      this.isPlaying = this.frame < this.last;
      this.isDirty = true;
    }
  }

  destroy() {
    this.lifetime.abort();
    if (this.onPlace) document.body.classList.remove("gd-fitting");
    this.sizes.disconnect();
    for (const panel of this.panels) panel.destroy();
    this.root.remove();
    this.enlarger.dialog.remove();
  }
}
