// A chart's words and numbers, which charts/describing.py took from the run.
import { element } from "./dom.js";
import { textsOf } from "./numbers.js";

/**
 * @param {Record<string, any>} view a themed View
 * @param {HTMLElement} host
 */
export function showNumbers({ name, summary, note, numbers }, host) {
  const columns = numbers.map(([, values]) =>
    typeof values[0] === "string" ? values : textsOf(values, { digits: 5 }),
  );
  const cell = (tag, j, text) =>
    element(tag, typeof numbers[j][1][0] === "string" ? {} : { class: "gd-number" }, text);
  const header = element("tr", {}, ...numbers.map(([title], j) => cell("th", j, title)));
  const rows = columns[0].map((_, i) =>
    element("tr", {}, ...columns.map((texts, j) => cell("td", j, texts[i]))),
  );
  const table = element("table", {}, element("thead", {}, header), element("tbody", {}, ...rows));
  const close = element("button", { type: "button" }, "Close");
  const dialog = element(
    "dialog",
    { class: "gd-numbers", "aria-label": `${name}, in numbers` },
    element("div", {}, element("strong", {}, name), close),
    element("p", {}, `${summary} ${note}`),
    element("div", { tabindex: "0", role: "group", "aria-label": "The numbers" }, table),
  );
  close.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  host.append(dialog);
  dialog.showModal();
}
