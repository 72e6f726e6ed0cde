// What every page needs: the clicker's keys, focus, menus, downloads and a mark of the theme.
import { listenForEveryone } from "./accessibility.js";
import { listenOnTheWall } from "./presenting.js";
import { caughtUp, downloadButtonAt, downloadButtons, watchReruns } from "./streamlit_internals.js";

const CLICKER = { PageDown: ".st-key-next button", PageUp: ".st-key-back button" };

const PHONE_WIDTH = 768; // below it, Streamlit lays the sidebar over the page

/**
 * A presenter's clicker presses the page's Next and Back, if it has them.
 * @param {KeyboardEvent} event
 */
function turnPage(event) {
  const button = event.key in CLICKER && document.querySelector(CLICKER[event.key]);
  if (!button || event.ctrlKey || event.target.closest?.("textarea")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  // With a dialog up, such as a room's QR code, the first press only closes it.
  (document.querySelector("[role=dialog] button[aria-label=Close]") ?? button).click();
}

/**
 * A button that was clicked would keep the focus, and take the Space that was meant for playing.
 * @param {MouseEvent} event
 */
function releaseFocus({ detail: clicks, target }) {
  if (clicks) target.closest?.("button:not([aria-haspopup]), a")?.blur();
  if (clicks && target.closest?.(".st-key-guess")) setTimeout(() => document.activeElement.blur());
}

/**
 * On a phone the pages and lessons are listed in the sidebar, which would stay open over the chosen one.
 * @param {MouseEvent} event
 * @param {Record<string, string>} selectors
 */
function closeMenu({ target }, selectors) {
  const isLesson =
    innerWidth < PHONE_WIDTH && target.closest?.(".st-key-contents [role=radiogroup]");
  if (!isLesson && !target.closest?.(selectors.pageInSidebar)) return;
  setTimeout(() => document.querySelector(selectors.closeSidebar)?.click());
}

let released = null;

/**
 * A button gives the file of the run that drew it, so a press waits for any edit to be drawn.
 * @param {MouseEvent} event
 */
async function holdDownload(event) {
  const pressed = downloadButtonAt(event.target);
  if (!pressed || pressed === released) return;
  event.stopPropagation();
  if (pressed.ariaBusy) return;
  const label = pressed.textContent;
  pressed.ariaBusy = "true";
  await caughtUp();
  pressed.ariaBusy = null;
  released = pressed.isConnected
    ? pressed
    : downloadButtons().find((button) => button.textContent === label);
  released?.click();
  released = null;
}

/**
 * For palette.css and the player. The theme that Python sees goes stale on a switch.
 * @param {HTMLElement} app
 */
function markTheme(app) {
  const isDark = getComputedStyle(app).colorScheme === "dark";
  document.documentElement.dataset.gdTheme = isDark ? "dark" : "light";
  dispatchEvent(new Event("gd-theme"));
}

/** On a phone the tabs scroll sideways, and a link may open one that lies past the edge. */
function showChosenTab() {
  const chosen = document.querySelector(".st-key-tab [aria-checked=true]");
  const row = chosen?.closest("[role=radiogroup]");
  if (!row || row.gdShown === chosen.textContent) return;
  row.gdShown = chosen.textContent;
  const past = chosen.getBoundingClientRect().right - row.getBoundingClientRect().right;
  if (past > 0) row.scrollLeft += past + chosen.clientWidth / 2;
}

/** One action is one step in the browser's history, however often it rewrites the address. */
function keepHistoryShort() {
  let hasActed = false;
  const note = () => {
    hasActed = true;
  };
  for (const name of ["pointerup", "keydown", "change", "drop"]) addEventListener(name, note, true);
  const { pushState, replaceState } = history;
  history.pushState = (...given) => {
    (hasActed ? pushState : replaceState).apply(history, given);
    hasActed = false;
  };
}

/**
 * Listens in the capture phase, or a slider that was just touched would take PageDown.
 * @param {{data: Record<string, string>}} component
 */
export default function mount({ data: selectors }) {
  if (window.gdIsListening) return;
  window.gdIsListening = true;
  const app = document.querySelector(selectors.app);
  new MutationObserver(() => markTheme(app)).observe(app, { attributeFilter: ["class"] });
  markTheme(app);
  setInterval(showChosenTab, 300);
  keepHistoryShort();
  watchReruns();
  listenForEveryone();
  listenOnTheWall();
  window.addEventListener("keydown", turnPage, true);
  window.addEventListener("click", releaseFocus, true);
  window.addEventListener("click", holdDownload, true);
  window.addEventListener("click", (event) => closeMenu(event, selectors), true);
}
