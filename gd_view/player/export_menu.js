import { element, icon } from "./dom.js";
import { gifOf, pngOf, showAsSeen, svgOf } from "./exporting.js";

const DOWNLOAD = "M5 20h14v-2H5zM19 9h-4V3H9v6H5l7 7z";

/**
 * @param {string} address
 * @returns {Promise<Response>}
 */
async function fetched(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

/**
 * Fills figure.html as documents/figure_page.py does.
 * @param {import("./player.js").Player} player
 * @returns {Promise<Blob>}
 */
async function htmlOf(player) {
  const { folder, files: names, plotly: address } = player.sources;
  const seen = { show: showAsSeen(player), caption: player.caption };
  const texts = names.map(async (name) => [name, await (await fetched(folder + name)).text()]);
  const { "figure.html": template, ...files } = Object.fromEntries(await Promise.all(texts));
  const packed = (await fetched(address)).body.pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const plotly = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const theme = Object.keys(player.look.colours).length ? "dark" : "light";
  const content = { ...seen, theme, files, plotly };
  const text = JSON.stringify(content).replaceAll("<", "\\u003c");
  return new Blob([template.replace("CONTENT", () => text)], { type: "text/html" });
}

/**
 * @param {import("./player.js").Player} player
 * @returns {string} such as descent-path-3f2a, the last part telling runs apart
 */
function fileName({ panels, show }) {
  const title = panels[0].view.name.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  return `descent-${title.slice(0, 24)}-${show.id.slice(0, 4)}`;
}

/** One quiet button that saves the figure. */
export class ExportMenu {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.list = element("div", { class: "gd-menu" });
    this.status = element("output");
    const name = "Save this figure";
    const opener = element("summary", { title: name, "aria-label": name }, icon(DOWNLOAD));
    opener.onclick = () => this.isBusy || this.fill();
    this.root = element("details", { class: "gd-export" }, opener, this.list);
    const close = ({ target, key }) => {
      const isLeft = key ? key === "Escape" : !this.root.contains(target);
      if (isLeft && !this.isBusy) this.root.open = false;
    };
    for (const name of ["pointerdown", "keydown"]) addEventListener(name, close, player.lifetime);
  }

  fill() {
    const { player } = this;
    const kinds = [
      ["png", "PNG of this frame", pngOf],
      ["svg", "SVG of this frame", svgOf],
      player.last > 0 && ["gif", "GIF of the animation", gifOf],
      player.sources && ["html", "HTML that works offline", htmlOf],
    ];
    const buttons = kinds.filter(Boolean).map(([ending, label, make]) => {
      const button = element("button", { type: "button" }, label);
      button.onclick = () => this.save(ending, make);
      return button;
    });
    this.status.textContent = "";
    this.list.replaceChildren(...buttons, this.status);
  }

  /**
   * @param {string} ending
   * @param {(player: any, report: (share: number) => void) => Promise<Blob>} make
   */
  async save(ending, make) {
    if (this.isBusy) return;
    this.isBusy = true;
    const report = (share) => {
      this.status.textContent = `Making it… ${Math.round(100 * share)}%`;
    };
    report(0);
    try {
      await this.player.upToDate();
      if (this.player.lifetime.signal.aborted) return; // the edit left no figure
      const download = `${fileName(this.player)}.${ending}`;
      const href = URL.createObjectURL(await make(this.player, report));
      element("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      this.root.open = false;
    } catch (error) {
      this.status.textContent = `That could not be saved: ${error.message}`;
    } finally {
      this.isBusy = false;
    }
  }
}
