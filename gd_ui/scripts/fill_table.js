// A lesson's table with boxes to fill in. The server marks them; Enter goes on to the next.
import { element } from "./dom.js";

/** @typedef {{name: string, label: string, text: string, isRight: boolean | null, order: number}} Box */

/**
 * @param {(string | Box)[][]} rows the header first
 * @returns {HTMLElement}
 */
function tableOf(rows) {
  const cellOf = (entry, i, j) => {
    if (!(i && j)) return element("th", { scope: i ? "row" : "col" }, entry);
    if (typeof entry === "string") return element("td", {}, entry);
    const box = { name: entry.name, ariaLabel: entry.label, value: entry.text, maxLength: 24 };
    const input = element("input", { ...box, autocomplete: "off", enterKeyHint: "next" });
    input.dataset.order = entry.order;
    return element("td", { className: "gd-box" }, input);
  };
  const lines = rows.map((row, i) => element("tr", {}, ...row.map((one, j) => cellOf(one, i, j))));
  return element("table", {}, element("tbody", {}, ...lines));
}

/** @param {{parentElement: any, data: {id: string, tables: (string | Box)[][][]}, setTriggerValue: (name: string, value: any) => void}} component */
export default function mount({ parentElement: host, data: { id, tables }, setTriggerValue }) {
  // The boxes outlive each answer from the server, or they would lose the focus and her typing.
  if (host.gdFill?.dataset.id !== id) {
    host.gdFill?.remove();
    host.gdFill = element("div", { className: "gd-fill", tabIndex: 0 }, ...tables.map(tableOf));
    Object.assign(host.gdFill, { role: "group", ariaLabel: "The iteration, as a table" });
    host.gdFill.dataset.id = id;
    host.append(host.gdFill);
  }
  const root = host.gdFill;
  const inputs = [...root.querySelectorAll("input")];
  const mark = (input, isRight) => {
    input.parentElement.dataset.mark = isRight === null ? "" : isRight ? "✓" : "✗";
    input.ariaInvalid = isRight === false ? "true" : null;
  };
  for (const { name, text, isRight } of tables.flat(2).filter((entry) => entry.name)) {
    const input = inputs.find((one) => one.name === name);
    if (!input.gdIsHers) input.value = text; // as after a reload
    mark(input, input.value === text ? isRight : null);
  }
  // Enter has gone on before the mark came, so the cursor returns to a box that is wrong.
  const { from, to } = root.gdEntered ?? {};
  if (from?.ariaInvalid && document.activeElement === to && !to.value) {
    root.gdEntered = null;
    from.focus();
    from.select();
  }
  root.oninput = ({ target }) => {
    target.gdIsHers = true;
    mark(target, null);
  };
  root.onchange = () =>
    setTriggerValue("cells", Object.fromEntries(inputs.map(({ name, value }) => [name, value])));
  root.onkeydown = ({ key, target }) => {
    if (key !== "Enter" || !target.name) return;
    const next = inputs.find(({ dataset }) => dataset.order - target.dataset.order === 1);
    root.gdEntered = { from: target, to: next };
    next?.focus();
    next?.select();
  };
}
