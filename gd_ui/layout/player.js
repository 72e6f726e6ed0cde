import { element } from "../../gd_view/player/dom.js";
import { Player } from "../../gd_view/player/player.js";

const PATIENCE_MS = 4000;

/**
 * Loads plotly.js once. Streamlit overwrites `window.Plotly`, so the lab keeps its own reference.
 * @param {string} url
 * @returns {Promise<any>}
 */
function loadPlotly(url) {
  window.gdPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.gdPlotly = undefined;
      reject(new Error("The charts could not be loaded. Reload the page."));
    };
    document.head.append(script);
  });
  return window.gdPlotly;
}

/**
 * Read from the page, because the theme that Python sees goes stale on a switch.
 * @param {HTMLElement} host
 * @param {{show: Show, large: boolean}} data
 * @returns {Look}
 */
function lookOf(host, { show, large }) {
  const style = getComputedStyle(host);
  return {
    colours: style.colorScheme === "dark" ? show.dark : {},
    font: style.fontFamily,
    zoom: large ? Math.max(1, Math.min(innerWidth / 900, innerHeight / 520)) : 1,
  };
}

/**
 * Gives the charts the height that the window has left, so that nothing needs scrolling.
 * @param {Player} player
 * @param {{height: number | null, fills: boolean, selectors: Record<string, string>}} data
 */
function fitToWindow({ root, stage, controls, look }, { height: most, fills, selectors }) {
  const scrolled = root.closest(selectors.scroller).scrollTop;
  const own = root.closest(selectors.element);
  const bottoms = [...own.parentElement.children].map((n) => n.getBoundingClientRect().bottom);
  const below = Math.max(...bottoms) - own.getBoundingClientRect().bottom;
  const used = stage.getBoundingClientRect().top + scrolled + controls.root.offsetHeight;
  const margin = 18 * look.zoom;
  const left = Math.floor(
    innerHeight - used - Math.min(below, (fills ? 1 : 0.3) * innerHeight) - margin,
  );
  stage.style.setProperty(
    "--gd-height",
    `${Math.min((most ?? Infinity) * look.zoom, Math.max(fills ? 220 : 280, left))}px`,
  );
}

/**
 * A presenter's clicker goes on to the page's next view or, with none left, plays the run again.
 * @param {Player} player
 * @param {number} by
 */
function turnView(player, by) {
  const views = [...document.querySelectorAll(".st-key-view button")];
  const next = views[views.findIndex((view) => view.ariaChecked === "true") + by];
  if (next) next.click();
  else if (by > 0) player.play(0);
}

/**
 * While α is dragged, a picture that can be tried by hand follows it, and so does the verdict.
 * @param {Player} player
 * @param {{alpha: number, word: string, verdict: string, colour: string} | null} tried
 */
function followAlpha(player, tried) {
  const canFollow = player.motions?.runs[0].alpha && document.querySelector(".st-key-banner");
  if (!canFollow) return;
  showTriedVerdict(tried);
  if (!tried) player.endTrial();
  else
    player.tryOut({
      alpha: tried.alpha,
      colour: player.look.colours[tried.colour] ?? tried.colour,
    });
}

/** @param {{alpha: number, word: string, verdict: string} | null} tried */
function showTriedVerdict(tried) {
  document.querySelector(".gd-tried")?.remove();
  if (!tried) return;
  const verdict = element(
    "div",
    { class: `gd-verdict gd-tried gd-is-${tried.verdict}` },
    element("strong", {}, tried.word),
    `That will be the verdict at α = ${tried.alpha}. Let go to run it.`,
  );
  document.querySelector(".st-key-banner").append(verdict);
}

/**
 * Called on mounting, and again on new data or a new theme.
 * @param {{parentElement: any, data: any, setTriggerValue: (name: string, value: any) => void}} component
 * @returns {() => void} what to do on unmounting
 */
export default function mount({ parentElement: host, data, setTriggerValue }) {
  host.gd ??= {};
  const state = host.gd;
  // Streamlit takes the element off the page some time before it runs the cleanup.
  const isGone = () => host.gd !== state || !host.isConnected;
  state.refresh = () => {
    if (isGone()) return;
    const { player } = state;
    player.takesPageKeys = data.pageKeys;
    player.caption = data.caption;
    player.pageTemplate = data.pageTemplate;
    player.onPick = (pick) => {
      setTriggerValue("pick", pick);
      // No new show comes if the start is where it was.
      const { trial } = player;
      if (player.last) setTimeout(() => player.trial === trial && player.endTrial(), PATIENCE_MS);
    };
    player.onPast = data.large && data.pageKeys ? (by) => turnView(player, by) : null;
    if (data.show.id !== player.show?.id) showTriedVerdict(null);
    player.load(data.show, lookOf(host, data));
    fitToWindow(player, data);
  };
  loadPlotly(data.plotly).then(
    (plotly) => {
      if (isGone()) return;
      if (!state.player) {
        state.player = new Player(host, plotly);
        const refresh = () => requestAnimationFrame(() => state.refresh());
        window.addEventListener("resize", refresh, { signal: state.player.lifetime.signal });
        const follow = ({ detail }) => followAlpha(state.player, detail);
        window.addEventListener("gd-alpha", follow, { signal: state.player.lifetime.signal });
        state.page = new ResizeObserver(refresh);
        state.page.observe(host.closest(data.selectors.page));
        state.page.observe(host.closest(data.selectors.element).parentElement);
      }
      state.refresh();
      // A new theme reaches the page's styles a moment after this call.
      setTimeout(() => state.refresh(), 100);
    },
    (error) => host.replaceChildren(error.message),
  );
  return () => {
    state.page?.disconnect();
    state.player?.destroy();
    host.gd = undefined;
  };
}
