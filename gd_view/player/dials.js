// Sliders that each run over some of a show's frames, so that the picture follows the hand.
import { element } from "./dom.js";

/**
 * @param {import("./player.js").Player} player
 * @param {Show["dials"][number]} dial
 * @returns {HTMLElement}
 */
export function dialFor(player, { name, label, first, texts, at }) {
  const input = element("input", { type: "range", min: "0", max: `${texts.length - 1}` });
  const output = element("output", { "aria-hidden": "true" });
  const describe = () => {
    output.textContent = texts[input.value];
    input.setAttribute("aria-valuetext", output.textContent);
  };
  Object.assign(input, { name, value: at });
  describe();
  input.oninput = () => {
    describe();
    // A frame shows one dial moved, so the others go back to where they were.
    for (const other of player.root.querySelectorAll(".gd-dials input")) {
      if (other !== input) other.dispatchEvent(new Event("reset"));
    }
    input.classList.toggle("gd-turned", Number(input.value) !== at);
    player.seek(first + Number(input.value));
  };
  input.addEventListener("reset", () => {
    input.value = at;
    input.classList.remove("gd-turned");
    describe();
  });
  input.onchange = () => player.onPick([name, Number(input.value), 0]);
  return element("label", {}, label, input, output);
}
