// An answer or a turn of the page removes or disables the control that had the focus.
// The focus then goes to what took its place, and not back to the top of the page.

const WORDS = ".st-key-lesson";
const BUTTONS = ".st-key-turning";
const CHOICE = '[class*="st-key-guess_"]';
const SETTLED_MS = 80; // the new page arrives in several pieces

/** @type {{node: HTMLElement, heirs: string[]} | null} */
let held = null;
let timer = 0;

/**
 * @param {HTMLElement} node
 * @returns {string[]} where its focus may go, best first
 */
function heirsOf(node) {
  const words = [".gd-verdict", ".gd-heading"].map((part) => `${WORDS} ${part}`);
  const buttons = [".st-key-next", BUTTONS].map((place) => `${place} button:enabled`);
  if (node.closest(WORDS)) return [...words, ...buttons];
  return node.closest(".st-key-back") ? [".st-key-back button:enabled", ...buttons] : buttons;
}

/** @param {FocusEvent} event */
function noteFocus({ target: node }) {
  held = node.closest?.(`${WORDS}, ${BUTTONS}`) ? { node, heirs: heirsOf(node) } : null;
}

/**
 * A mouse leaves no button with the focus, so that Space plays the run. A choice is no exception,
 * since its heir is text; but that keeps the place of a screen reader, which also clicks.
 * @param {MouseEvent} event
 */
function noteClick({ detail: clicks, target }) {
  const choice = target.closest?.(`${CHOICE} button`);
  if (choice) held = { node: choice, heirs: heirsOf(choice) };
  else if (clicks) held = null;
}

function handOn() {
  const now = document.activeElement;
  if (!held || (held.node.isConnected && !held.node.disabled)) return;
  if (now !== document.body && now !== held.node) return;
  const heir = held.heirs.map((selector) => document.querySelector(selector)).find(Boolean);
  if (heir && !heir.matches("button")) heir.tabIndex = -1;
  heir?.focus({ preventScroll: true });
}

export default function mount() {
  if (window.gdKeepsFocus) return;
  window.gdKeepsFocus = true;
  addEventListener("focusin", noteFocus);
  addEventListener("click", noteClick, true);
  if (document.activeElement) noteFocus({ target: document.activeElement });
  new MutationObserver(() => {
    // Not put off by later changes, since a run that plays never stops making them.
    if (held && !timer)
      timer = setTimeout(() => {
        timer = 0;
        handOn();
      }, SETTLED_MS);
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["disabled"] });
}
