import { Controls } from "./controls.js";
import { element } from "./dom.js";
import { Panel } from "./panel.js";
import { labelStyles } from "./plotly_internals.js";

/** Plays a Show: a few panels on one timeline. It knows nothing of what they mean. */
export class Player {
  /**
   * @param {HTMLElement} host
   * @param {any} plotly
   */
  constructor(host, plotly) {
    this.plotly = plotly;
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {(point: number[]) => void} */
    this.onPick = () => {};
    /** @type {((by: number) => void) | null} what a page key does beyond the timeline's ends */
    this.onPast = null;
    this.frame = 0;
    this.last = 0;
    this.speed = 1;
    this.isPlaying = false;
    this.takesPageKeys = true;
    this.stage = element("div");
    this.controls = new Controls(this);
    this.root = element("div", { class: "gd-player" }, this.stage, this.controls.root);
    this.root.append(element("style", {}, labelStyles()));
    host.append(this.root);
    this.lifetime = new AbortController();
    const listening = { capture: true, signal: this.lifetime.signal };
    window.addEventListener("keydown", (event) => this.controls.onKey(event), listening);
    this.sizes = new ResizeObserver(() => this.render());
  }

  /**
   * @param {Show} show
   * @param {Look} look
   */
  load(show, look) {
    const isNew = show.id !== this.show?.id;
    if (!isNew && JSON.stringify(look) === JSON.stringify(this.look)) return;
    this.show = show;
    this.look = look;
    this.last = show.holds.length - 1;
    this.stage.className = `gd-stage gd-${show.arrangement}`;
    this.root.style.setProperty("--gd-zoom", `${look.zoom}`);
    while (this.panels.length > show.panels.length) this.panels.pop().destroy();
    while (this.panels.length < show.panels.length) {
      const panel = new Panel(
        this.plotly,
        () => this.render(),
        (point) => this.onPick(point),
      );
      this.panels.push(panel);
      this.stage.append(panel.root);
      this.sizes.observe(panel.chart);
    }
    for (const [i, panel] of this.panels.entries()) panel.load(show.panels[i], look);
    this.controls.load(show);
    const prefersStill = window.matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!isNew) this.render();
    else if (show.restAt !== null || prefersStill) this.seek(show.restAt ?? this.last);
    else this.play(0);
  }

  /** @param {number} frame */
  seek(frame) {
    this.isPlaying = false;
    this.frame = Math.max(0, Math.min(this.last, frame));
    this.render();
  }

  /** @param {number} frame */
  play(frame) {
    this.frame = frame;
    this.isPlaying = frame < this.last;
    this.dueAt = null;
    this.render();
  }

  toggle() {
    if (this.isPlaying) this.seek(this.frame);
    else this.play(this.frame < this.last ? this.frame : 0);
  }

  /** Draws until nothing is left to draw. Calls that arrive meanwhile join the running loop. */
  async render() {
    this.isDirty = true;
    if (this.isRendering || !this.show) return;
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
    const { frame, show, isPlaying } = this;
    this.isDirty = false;
    this.controls.update();
    await Promise.all(this.panels.map((panel) => panel.draw(frame, isPlaying)));
    Object.assign(this.root.dataset, { show: show.id, frame, playing: isPlaying });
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
    this.sizes.disconnect();
    for (const panel of this.panels) panel.destroy();
    this.root.remove();
  }
}
