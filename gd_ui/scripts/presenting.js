// In Present, and over an enlarged chart: the sheet of notes, the keys, and a lesson's words.
import { element } from "./dom.js";
import { scrolledBy } from "./streamlit_internals.js";

const TYPING =
  "textarea, select, input:not([type=range], [type=checkbox]), [role=dialog], dialog[open]";
const NOTES_BUTTON = ".st-key-notes_button button";
const KATEX_SPILL = 4; // pixels by which a formula that fits may still overflow
const root = document.documentElement;

/** @param {boolean} isOpen */
function showNotes(isOpen) {
  root.toggleAttribute("data-gd-notes", isOpen);
  keepNotes();
}

/** The charts' own notes join the sheet. It shuts when there is none, as on leaving Present. */
function keepNotes() {
  const place = document.querySelector(".st-key-notes .gd-chart-notes");
  if (!place) root.removeAttribute("data-gd-notes");
  const isOpen = root.hasAttribute("data-gd-notes");
  const button = document.querySelector(NOTES_BUTTON);
  if (button && button.ariaExpanded !== `${isOpen}`) button.ariaExpanded = `${isOpen}`;
  if (!isOpen) return;
  const notes = [...document.querySelectorAll(".gd-panel figcaption")].flatMap((caption) => {
    const name = caption.querySelector("strong, [aria-pressed=true]").textContent;
    const note = caption.querySelector(".gd-note").textContent;
    return note ? [`${name}: ${note}`] : [];
  });
  if (place.textContent === notes.join("")) return;
  place.replaceChildren(...notes.map((note) => element("p", { className: "gd-aside" }, note)));
}

/** @param {KeyboardEvent} event */
function onKey({ key, target, altKey, ctrlKey, metaKey }) {
  if (altKey || ctrlKey || metaKey || target.closest?.(TYPING)) return;
  if (key === "n" || key === "N") document.querySelector(NOTES_BUTTON)?.click();
  if (key === "g" || key === "G") document.querySelector(".st-key-guess input")?.click();
  if (key === "Escape" || key.startsWith("Page")) showNotes(false);
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (event.target.closest?.(NOTES_BUTTON)) {
    event.stopPropagation(); // the server need not know
    showNotes(!root.hasAttribute("data-gd-notes"));
  } else if (event.target.closest?.("[class*=st-key-show_section], .st-key-tab")) showNotes(false);
}

/** A lesson's words shrink until they fit between whatever is above them and their buttons. */
function fitLesson() {
  const words = document.querySelector("body:has(.st-key-leave) .st-key-lesson");
  if (!words) return;
  const top = words.getBoundingClientRect().top + scrolledBy();
  const buttons = document.querySelector(".st-key-turning")?.offsetHeight ?? 0;
  const room = Math.floor(innerHeight - top - buttons - innerHeight / 36);
  const state = () => `${words.textContent} ${words.scrollHeight} ${innerWidth} ${room}`;
  if (words.gdFitted === state()) return;
  words.style.setProperty("--gd-room", `${room}px`);
  for (let fit = 1; fit > 0.5; fit -= 0.05) {
    words.style.setProperty("--gd-fit", fit);
    const isWide = [...words.querySelectorAll(".katex-display")].some(
      (formula) => formula.scrollWidth > formula.clientWidth + KATEX_SPILL,
    );
    if (!isWide && !(words.scrollHeight > parseFloat(getComputedStyle(words).maxHeight))) break;
  }
  words.gdFitted = state();
}

/** An enlarged chart hides the lesson, so its task and verdict stand under the chart. */
function keepTaskInView() {
  const place = document.querySelector(".gd-enlarged .gd-said");
  const parts = document.querySelectorAll(".st-key-lesson :is(.gd-heading, .gd-verdict > *)");
  const said = [...parts].map(({ textContent }) => textContent.replace(/\w$/, "$&:")).join(" ");
  if (place && place.textContent !== said) place.textContent = said;
}

export function listenOnTheWall() {
  addEventListener("keydown", onKey, true);
  addEventListener("click", onClick, true);
  setInterval(() => [keepNotes(), fitLesson(), keepTaskInView()], 150);
}
