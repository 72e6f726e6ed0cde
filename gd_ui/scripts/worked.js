// An iteration's numbers: lights what a number was made from, and shows the sum that came with it.
import { scrolledBy } from "./streamlit_internals.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEAST_TYPE = 12.5; // pixels; below that the numbers wrap instead
const WRAPPED_TYPE = 16;
const LEAST_WIDE = 760; // pixels; a narrower page stacks its parts, and scrolls

/**
 * @typedef {object} Sheet
 * @property {string} markup
 * @property {Record<string, {markup: string, parts: string[]}>} sums by cell; "" for none
 * @property {string} opening the cell that is lit until another is pointed at
 * @property {boolean} [fillsScreen]
 */

/**
 * @param {HTMLElement} root
 * @param {Sheet} sheet
 * @param {string} cell
 */
function light(root, sheet, cell) {
  const { markup, parts } = sheet.sums[cell];
  for (const node of root.querySelectorAll("[data-cell], [data-mark]")) {
    const name = node.dataset.cell ?? node.dataset.mark;
    node.classList.toggle("gd-made", name === cell);
    node.classList.toggle("gd-part", parts.includes(name));
  }
  if (root.dataset.lit === cell) return;
  root.dataset.lit = cell;
  const sum = root.querySelector(".gd-sum");
  sum.innerHTML = markup;
  if (root.classList.contains("gd-fills")) shrink(sum);
}

/**
 * @param {HTMLElement} from
 * @param {HTMLElement[]} cells
 * @param {number[]} direction
 * @returns {HTMLElement | undefined} the nearest cell that way, straight ahead if there is one
 */
function neighbour(from, cells, [dx, dy]) {
  const here = from.getBoundingClientRect();
  const distance = (cell) => {
    const there = cell.getBoundingClientRect();
    const [x, y] = [there.right - here.right, there.top - here.top];
    const ahead = x * dx + y * dy;
    return ahead > 4 ? ahead + 50 * Math.abs(x * dy + y * dx) : Infinity;
  };
  const reached = cells.map((cell) => [distance(cell), cell]).filter(([far]) => far < Infinity);
  return reached.sort(([a], [b]) => a - b)[0]?.[1];
}

/** @param {HTMLElement} box whose type shrinks until nothing spills out of it */
function shrink(box) {
  for (let fit = 1; fit > 0.5; fit -= 0.04) {
    box.style.setProperty("--gd-fit", fit);
    if (box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight) break;
  }
}

/** @param {HTMLElement} product whose tables get heads of one height, on each line that they take */
function alignHeads(product) {
  const groups = [...product.children];
  for (const group of groups) group.style.removeProperty("--gd-head");
  const heights = groups.map(({ offsetTop }) => {
    const beside = groups.filter((other) => other.offsetTop === offsetTop);
    const heads = beside.flatMap((other) => [...other.querySelectorAll("thead")]);
    return Math.max(...heads.map((head) => head.offsetHeight)) + 1;
  });
  for (const [i, group] of groups.entries())
    group.style.setProperty("--gd-head", `${heights[i]}px`);
}

/**
 * The numbers take the largest type that their room allows.
 * @param {HTMLElement} root
 * @param {Sheet} sheet
 */
function fit(root, sheet) {
  const [room, product] = [".gd-working", ".gd-product"].map((name) => root.querySelector(name));
  const isWide = root.clientWidth >= LEAST_WIDE;
  const fills = isWide && Boolean(sheet.fillsScreen);
  root.classList.toggle("gd-abreast", isWide);
  root.classList.toggle("gd-fills", fills);
  root.style.setProperty("--gd-top", `${root.getBoundingClientRect().top + scrolledBy()}px`);
  product.classList.remove("gd-wraps");
  product.style.cssText = "";
  const most = parseFloat(getComputedStyle(product).fontSize);
  const resize = (size) => {
    product.style.fontSize = `${size}px`;
    alignHeads(product);
  };
  const spare = () =>
    Math.min(
      room.clientWidth / product.offsetWidth,
      fills ? room.clientHeight / product.offsetHeight : Infinity,
    );
  resize(most);
  let size = Math.min(most, most * spare());
  // Small type is not quite to scale, and its names break in other places.
  for (resize(size); spare() < 1 && size > 6; resize(size)) size *= 0.98;
  if (size < LEAST_TYPE && !fills) {
    product.classList.add("gd-wraps");
    resize(WRAPPED_TYPE);
  }
  for (const group of product.children)
    if (group.scrollWidth > group.clientWidth + 1) group.tabIndex = 0;
    else group.removeAttribute("tabindex");
  for (const box of root.querySelectorAll(fills ? ".gd-steps, .gd-sum" : ".gd-steps")) shrink(box);
}

/**
 * @param {{parentElement: HTMLElement, data: Sheet, setTriggerValue: Function}} component
 * @returns {() => void}
 */
export default function mount({ parentElement: host, data: sheet, setTriggerValue }) {
  const root = host.querySelector(".gd-worked") ?? host.appendChild(document.createElement("div"));
  root.classList.add("gd-worked");
  if (root.gdMarkup !== sheet.markup) {
    const { cell, stage } = root.contains(document.activeElement)
      ? document.activeElement.dataset
      : {};
    root.innerHTML = root.gdMarkup = sheet.markup;
    root.dataset.lit = root.gdChosen = sheet.opening;
    const place = cell ? `[data-cell="${sheet.opening || cell}"]` : `[data-stage="${stage}"]`;
    root.querySelector(place)?.focus({ preventScroll: true });
  }
  const cells = [...root.querySelectorAll("[data-cell]")];
  const cellAt = ({ target }) => target.closest("[data-cell]");
  const choose = (name) => {
    root.gdChosen = name;
    // All the numbers together are one stop for the Tab key.
    const stop = cells.find((cell) => cell.dataset.cell === name) ?? cells[0];
    for (const cell of cells) cell.tabIndex = cell === stop ? 0 : -1;
    light(root, sheet, name);
  };
  choose(root.gdChosen);
  // Not pointerover, which also fires when new numbers are drawn under a mouse at rest.
  root.onpointermove = (event) => light(root, sheet, cellAt(event)?.dataset.cell ?? root.gdChosen);
  root.onpointerleave = () => light(root, sheet, root.gdChosen);
  for (const cell of cells) cell.onfocus = () => choose(cell.dataset.cell);
  root.onclick = (event) => {
    const stage = event.target.closest(".gd-steps tr")?.querySelector("[data-stage]").dataset.stage;
    if (stage && getSelection().isCollapsed) setTriggerValue("stage", Number(stage));
    else choose(cellAt(event)?.dataset.cell ?? sheet.opening);
  };
  root.onkeydown = (event) => {
    if (event.key === "Escape") choose(sheet.opening);
    if (!(event.key in ARROWS && cellAt(event)) || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    neighbour(event.target, cells, ARROWS[event.key])?.focus();
  };

  const refit = () => root.isConnected && fit(root, sheet);
  // Its place moves too, when a notice comes or goes above it.
  const state = () =>
    `${root.clientWidth} ${innerHeight} ${root.getBoundingClientRect().top + scrolledBy()}`;
  refit();
  document.fonts.ready.then(refit);
  let fitted = state();
  clearInterval(root.gdWatch);
  const watch = setInterval(() => {
    if (!root.isConnected) clearInterval(watch);
    else if (fitted !== state()) {
      refit();
      fitted = state();
    }
  }, 100);
  root.gdWatch = watch;
  return () => clearInterval(watch);
}
