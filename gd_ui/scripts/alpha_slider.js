// The learning rate as one control: a native slider whose track is the ruler of what each α does.

const KEY_PAUSE_MS = 120; // presses that follow each other this closely are sent as one
const PATIENCE_MS = 5000;

/** @param {object | null} detail the α that is being tried, for the player; null when none is */
function announce(detail) {
  window.dispatchEvent(new CustomEvent("gd-alpha", { detail }));
}

class AlphaSlider {
  /** @param {HTMLElement} host */
  constructor(host) {
    this.root = Object.assign(document.createElement("div"), { className: "gd-alpha" });
    this.root.innerHTML = `<output aria-hidden="true"></output><div class="gd-ruler"></div>
      <input type="range" min="0" aria-label="Learning rate α">`;
    [this.bubble, this.ruler, this.input] = this.root.children;
    host.append(this.root);
    /** @type {number | null} the α being dragged, or sent and not yet answered */
    this.wanted = null;
    this.input.onpointerdown = () => {
      this.isHeld = true;
      // A drag that ends where it began fires no change.
      const release = new AbortController();
      const letGo = () => {
        release.abort();
        this.isHeld = false;
        setTimeout(() => this.commit());
      };
      for (const name of ["pointerup", "pointercancel"]) addEventListener(name, letGo, release);
    };
    this.input.oninput = () => this.tryOut();
  }

  /** @param {any} data what the server has, which never moves a thumb that is ahead of it */
  update(data) {
    this.latest = data;
    if (this.wanted !== null && (this.isHeld || this.isUnsent || this.wanted !== data.alpha)) {
      this.announce(); // an earlier answer's picture has just replaced the trial
      return;
    }
    if (this.wanted !== null) document.querySelector(".gd-tried.gd-is-plain")?.remove();
    this.wanted = null;
    this.data = data;
    this.input.max = data.stops.length - 1;
    this.input.value = data.stops.indexOf(data.alpha);
    const mark = (name, style) => {
      const node = Object.assign(document.createElement("i"), { className: `gd-${name}` });
      return Object.assign(node, { style });
    };
    this.ruler.replaceChildren(
      ...data.zones.map(([name, width]) => mark(name, `width: ${width}%`)),
      ...(data.best === null ? [] : [mark("best", `left: ${data.best}%`)]),
    );
    this.describe();
  }

  /** @returns {{alpha: number, word?: string, tone?: string, colour?: string}} */
  get chosen() {
    const place = Number(this.input.value);
    const outlook = this.data.outlooks.findLast(({ from }) => from <= place);
    return { alpha: this.data.stops[place], ...outlook };
  }

  describe() {
    const { alpha, word } = this.chosen;
    const written = alpha < 1e-4 ? alpha.toExponential() : `${alpha}`;
    this.bubble.textContent = `α = ${written}`;
    this.root.style.setProperty("--gd-share", this.input.value / this.input.max);
    this.root.classList.toggle("gd-moving", this.wanted !== null); // the page fades meanwhile
    this.input.setAttribute("aria-valuetext", word ? `${written}, ${word}` : written);
  }

  announce() {
    requestAnimationFrame(() => this.wanted !== null && announce(this.chosen));
  }

  tryOut() {
    this.wanted = this.chosen.alpha;
    this.isUnsent = true;
    this.describe();
    announce(this.chosen);
    clearTimeout(this.timer);
    if (!this.isHeld) this.timer = setTimeout(() => this.commit(), KEY_PAUSE_MS);
  }

  commit() {
    if (!this.isUnsent) return;
    this.isUnsent = false;
    const giveUp = () => {
      this.wanted = null;
      announce(null);
      this.update(this.latest);
    };
    const isNews = this.wanted !== this.latest.alpha || this.sent !== this.latest.alpha;
    clearTimeout(this.timer);
    if (this.wanted === this.latest.alpha) giveUp();
    else
      this.timer = setTimeout(() => this.wanted !== null && !this.isHeld && giveUp(), PATIENCE_MS);
    this.sent = this.chosen.alpha;
    if (isNews) this.send(this.sent);
  }
}

/** @param {{parentElement: any, data: any, setTriggerValue: (name: string, value: any) => void}} component */
export default function mount({ parentElement: host, data, setTriggerValue }) {
  host.gdAlpha ??= new AlphaSlider(host);
  host.gdAlpha.send = (alpha) => setTriggerValue("alpha", alpha);
  host.gdAlpha.update(data);
}
