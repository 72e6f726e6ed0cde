// What the scripts need of Streamlit that it does not document: above all, whether the page has
// caught up with the visitor's edits.

const RERUN = 0x5a; // the first byte of a request to run the script: BackMsg's field 11
const COMMIT_MS = 250; // a slider or a grid waits nearly this long before it sends an edit
const QUIET_MS = 120;
const LONGEST_TRIP_MS = 600;

// When a run was last asked for, when the server last spoke, and how long it took to answer.
const line = { askedAt: -1, heardAt: 0, trip: 0, unansweredSince: null, socket: null };

function hear() {
  line.heardAt = performance.now();
  if (line.unansweredSince !== null) line.trip = line.heardAt - line.unansweredSince;
  line.unansweredSince = null;
}

/** The page's own mark of a running script comes on only once the server has answered. */
export function watchReruns() {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    if (message[0] === RERUN) {
      Object.assign(line, { askedAt: performance.now(), socket: this });
      line.unansweredSince ??= line.askedAt;
      this.addEventListener("message", hear);
    }
    send.call(this, message);
  };
}

/** @returns {boolean} */
export function isRunning() {
  return Boolean(document.querySelector("[data-test-script-state=running]"));
}

/** @returns {number} pixels of the page that lie above the window */
export function scrolledBy() {
  return document.querySelector(".stMain").scrollTop;
}

/** @returns {boolean} true also without a server, since then nothing more will come */
function isCaughtUp() {
  if (line.socket && line.socket.readyState !== WebSocket.OPEN) return true;
  // The answer to one edit may be followed, up to a round trip later, by that to the next.
  const quiet = QUIET_MS + Math.min(line.trip, LONGEST_TRIP_MS);
  return line.heardAt > line.askedAt && performance.now() - line.heardAt > quiet && !isRunning();
}

/** @returns {Promise<void>} once every edit, also one still in its box, is on the page */
export async function caughtUp() {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  // On a phone, a tap on a button leaves the focus, and the edit, in the box.
  if (document.activeElement?.matches("textarea, input:not([type=range])"))
    document.activeElement.blur();
  await pause(COMMIT_MS);
  // Twice running, as the page may be a moment behind what it has heard.
  for (let count = 0; count < 2; count = isCaughtUp() ? count + 1 : 0) await pause(25);
}

/**
 * @param {EventTarget} target
 * @returns {HTMLButtonElement | undefined} the download button that it is part of
 */
export function downloadButtonAt(target) {
  return downloadButtons().find((button) => target instanceof Node && button.contains(target));
}

/** @returns {HTMLButtonElement[]} */
export function downloadButtons() {
  return [...document.querySelectorAll("[data-testid=stDownloadButton] button")];
}

/** What Streamlit's own markup lacks, or has wrong, for screen readers and keyboards. */
export function mendMarkup() {
  const each = (selector, mend) => document.querySelectorAll(selector).forEach(mend);
  each("[data-testid=stFileUploaderDropzone][role=presentation]", (zone) => {
    zone.role = "group";
  });
  each("[data-testid=stDataFrame] th:empty", (corner) => corner.append("row"));
  each(":is(.katex-display, .stCode pre):not([tabindex])", (block) => {
    if (block.scrollWidth > block.clientWidth || block.scrollHeight > block.clientHeight)
      block.tabIndex = 0;
  });
}
