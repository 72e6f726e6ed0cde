// The player as a Streamlit component. Its data is a line of options, then the deflated show.
import { caughtUp, scrolledBy } from "./streamlit_internals.js";

const PATIENCE_MS = 4000;
const REFIT_MS = 130;

/**
 * @param {"script" | "link"} tag
 * @param {Record<string, string>} fields
 * @returns {Promise<void>} once the browser has loaded it
 */
function loaded(tag, fields) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), fields, { onload, onerror }));
  });
}

/**
 * Loads them once. Streamlit overwrites `window.Plotly`, so the lab keeps its own reference.
 * @param {{plotly: string, folder: string}} addresses
 * @returns {Promise<any[]>} plotly.js, and the player's module
 */
function libraries({ plotly, folder }) {
  window.gdLibraries ??= Promise.all([
    loaded("script", { src: plotly }).then(() => window.Plotly),
    import(new URL(`${folder}player.js`, document.baseURI)),
    ...["player.css", "access.css"].map((name) =>
      loaded("link", { rel: "stylesheet", href: folder + name }),
    ),
  ]);
  return window.gdLibraries;
}

/**
 * @param {Uint8Array} bytes
 * @returns {Promise<any>} the options, with the show
 */
async function inflated(bytes) {
  const end = bytes.indexOf(10);
  const options = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  const { body } = new Response(bytes.subarray(end + 1));
  const show = await new Response(body.pipeThrough(new DecompressionStream("deflate"))).json();
  return { ...options, show };
}

/**
 * Read from the page, because the theme that Python sees goes stale on a switch.
 * @param {HTMLElement} host
 * @param {{show: Show, large: boolean, isSpare: boolean}} data
 * @returns {Look}
 */
function lookOf(host, { show, large, isSpare }) {
  const style = getComputedStyle(host);
  return {
    colours: style.colorScheme === "dark" ? show.dark : {},
    font: style.fontFamily,
    zoom: large ? host.gd.zoomForScreen() : 1,
    isSpare,
  };
}

/**
 * Gives the charts the height that the window has left, so that nothing needs scrolling.
 * @param {Player} player
 * @param {{height: number | null, isSpare: boolean, selectors: Record<string, string>}} data
 */
function fitToWindow({ root, stage, controls, look }, { height: most, isSpare, selectors }) {
  if (root.closest("dialog")) return;
  const own = root.closest(selectors.element);
  const bottoms = [...own.parentElement.children].map((n) => n.getBoundingClientRect().bottom);
  const below = Math.max(...bottoms) - own.getBoundingClientRect().bottom;
  const used = stage.getBoundingClientRect().top + scrolledBy() + controls.root.offsetHeight;
  const margin = (isSpare ? 9 : 18) * look.zoom;
  const left = Math.floor(
    innerHeight - used - Math.min(below, (isSpare ? 1 : 0.3) * innerHeight) - margin,
  );
  stage.style.setProperty(
    "--gd-height",
    `${Math.min((most ?? Infinity) * look.zoom, Math.max(isSpare ? 220 : 280, left))}px`,
  );
}

/**
 * A presenter's clicker goes on to the page's next view or, with none left, plays the run again.
 * @param {Player} player
 * @param {number} by
 */
function turnView(player, by) {
  const views = [...document.querySelectorAll(".st-key-tab button")];
  const next = views[views.findIndex((view) => view.ariaChecked === "true") + by];
  if (next) next.click();
  else if (by > 0 && !player.show.dials.length) player.play(0);
}

/**
 * While α is dragged, a picture that can be tried by hand follows it, and so does the verdict.
 * Any other fades, and says that it is waiting.
 * @param {Player} player
 * @param {{alpha: number, word: string, tone: string, colour: string} | null} tried
 */
function followAlpha(player, tried) {
  const isOfOneRun = document.querySelector(".st-key-banner, .st-key-lesson");
  const canFollow = tried?.colour && player.motions?.runs[0].alpha && isOfOneRun;
  showTriedVerdict(tried);
  if (!tried) player.endTrial();
  else if (canFollow && !player.isFittingByHand)
    player.tryOut({
      alpha: tried.alpha,
      colour: player.look.colours[tried.colour] ?? tried.colour,
    });
}

/** @param {{alpha: number, word: string, tone: string} | null} tried */
function showTriedVerdict(tried) {
  document.querySelector(".gd-tried")?.remove();
  if (!tried || !document.querySelector(".st-key-banner")) return;
  const verdict = document.createElement("div");
  verdict.className = `gd-verdict gd-tried gd-is-${tried.tone ?? "plain"}`;
  verdict.append(
    Object.assign(document.createElement("strong"), {
      textContent: tried.word ?? `Waiting at α = ${tried.alpha}`,
    }),
    tried.word
      ? `That will be the verdict at α = ${tried.alpha}. Let go to run it.`
      : "Let go to run it.",
  );
  document.querySelector(".st-key-banner").append(verdict);
}

/**
 * While a class guesses, a run waits behind its start. The server is told once it has been played.
 * @param {{player: Player, question?: string}} state
 * @param {{show: Show, question: string | null}} data
 * @param {(name: string, value: any) => void} send
 */
function holdBack(state, { show, question }, send) {
  const { player } = state;
  if (question !== state.question) player.heldBack = question ? show : null;
  state.question = question;
  player.onFrame = (frame) => {
    if (!question || player.heldBack || player.trial || frame < player.last) return;
    player.onFrame = () => {};
    player.enlarger.show(null); // the verdict is on the page behind
    send("played", question);
  };
}

/**
 * @param {any} host
 * @param {any} data
 * @param {(name: string, value: any) => void} send
 */
function refresh(host, data, send) {
  const { player } = host.gd;
  Object.assign(player, { takesPageKeys: data.pageKeys, caption: data.caption, sources: data });
  player.takesLetters = data.large;
  const pick = (picked) => {
    send("pick", picked);
    // No new show comes if the start is where it was.
    const { trial } = player;
    if (player.last) setTimeout(() => player.trial === trial && player.endTrial(), PATIENCE_MS);
  };
  player.onPick = pick;
  player.onPlace = data.takesPlaces ? pick : null;
  player.onPlane = data.offersPlanes ? (axes) => send("pick", { axes }) : null;
  player.onPast = data.large && data.pageKeys ? (by) => turnView(player, by) : null;
  if (data.show.id !== (player.heldBack ?? player.show)?.id) showTriedVerdict(null);
  if (player.show) fitToWindow(player, data); // or the new charts would be drawn at two sizes
  holdBack(host.gd, data, send);
  player.load(player.heldBack ? data.show.heldBack : data.show, lookOf(host, data));
  fitToWindow(player, data);
}

/**
 * Called on mounting, and again on new data or a new theme.
 * @param {{parentElement: any, data: Uint8Array, setTriggerValue: (name: string, value: any) => void}} component
 * @returns {() => void} what to do on unmounting
 */
export default function mount({ parentElement: host, data: packed, setTriggerValue }) {
  host.gd ??= {};
  const state = host.gd;
  state.latest = packed;
  // Streamlit takes the element off the page some time before it runs the cleanup.
  const isGone = () => host.gd !== state || !host.isConnected;

  async function show() {
    const data = await inflated(packed);
    const [plotly, module] = await libraries(data);
    if (isGone() || state.latest !== packed) return;
    // A show that is about to be replaced is not worth drawing again.
    state.refresh = () =>
      isGone() || state.latest !== packed || refresh(host, data, setTriggerValue);
    if (!state.player) {
      state.zoomForScreen = module.zoomForScreen;
      state.player = new module.Player(host, plotly);
      state.player.upToDate = () => caughtUp().then(() => state.shown);
      const { signal } = state.player.lifetime;
      const soon = () => requestAnimationFrame(() => state.refresh());
      addEventListener("resize", soon, { signal });
      addEventListener("gd-theme", soon, { signal });
      addEventListener("gd-alpha", ({ detail }) => followAlpha(state.player, detail), { signal });
      // What moves the page is often followed by a new show, which is then drawn only once.
      state.page = new ResizeObserver(() => {
        clearTimeout(state.refit);
        state.refit = setTimeout(soon, REFIT_MS);
      });
      state.page.observe(host.closest(data.selectors.page));
      state.page.observe(host.closest(data.selectors.element).parentElement);
    }
    state.refresh();
    // This show may have replaced the trial of an α that is still being dragged.
    for (const slider of document.querySelectorAll(".gd-alpha"))
      slider.parentElement.gdAlpha.announce();
  }

  state.shown = show().catch((error) => {
    if (state.player) throw error;
    window.gdLibraries = undefined;
    host.replaceChildren("The charts could not be loaded. Reload the page.");
  });
  return () => {
    state.page?.disconnect();
    state.player?.destroy();
    if (host.gd === state) host.gd = undefined;
  };
}
