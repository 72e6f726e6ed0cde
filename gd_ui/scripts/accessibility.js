// For keyboards and screen readers: Pause comes first, and each new finding is announced.
import { element } from "./dom.js";
import { isRunning, mendMarkup } from "./streamlit_internals.js";

const TICK_MS = 120;
const FINDINGS = ".gd-verdict:not(.gd-tried), .gd-finding";

/**
 * The sidebar's controls come before the picture's, so a button for Pause comes before those.
 * @returns {{bar: HTMLElement, update: () => void}}
 */
function shortcuts() {
  const toggle = () => document.querySelector(".gd-controls:not(.gd-still) .gd-toggle");
  const pause = element("button", { type: "button", onclick: () => toggle()?.click() });
  const bar = element("nav", { className: "gd-shortcuts", ariaLabel: "Shortcuts", hidden: true });
  bar.append(pause);
  const update = () => {
    const name = toggle()?.ariaLabel ?? "";
    if (pause.textContent !== name) pause.textContent = name;
    pause.hidden = !name;
  };
  const onTab = ({ key }) => {
    if (key === "Tab") bar.hidden = false;
    update();
  };
  addEventListener("keydown", onTab, true);
  return { bar, update };
}

/**
 * @param {HTMLElement} finding
 * @returns {string} a verdict's headline and its words, without what is folded away
 */
function spoken(finding) {
  if (!finding.matches(".gd-verdict")) return finding.textContent;
  const [headline, words] = [...finding.children].map((part) => part.textContent);
  return `${headline.replace(/[^.?]$/, "$&.")} ${words}`;
}

/**
 * Streamlit replaces an element whole, and a live region that is new announces nothing.
 * @returns {{region: HTMLElement, update: () => void}}
 */
function announcer() {
  const region = element("div", { className: "gd-announcer", role: "status" });
  let [said, before] = [[], ""];
  const update = () => {
    if (isRunning()) return;
    const now = [...document.querySelectorAll(FINDINGS)]
      .filter((finding) => finding.getClientRects().length)
      .map(spoken);
    const isSteady = before === now.join();
    before = now.join();
    if (!isSteady || before === said.join()) return;
    // One that has taken the focus has been read already.
    const focused = document.activeElement.matches(FINDINGS)
      ? [spoken(document.activeElement)]
      : [];
    region.textContent = now.filter((text) => ![...said, ...focused].includes(text)).join(" ");
    said = now;
  };
  return { region, update };
}

export function listenForEveryone() {
  const [first, voice] = [shortcuts(), announcer()];
  document.body.prepend(first.bar);
  document.body.append(voice.region);
  setInterval(() => [first.update(), voice.update(), mendMarkup()], TICK_MS);
}
