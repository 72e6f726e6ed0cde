// Every use of a field or class name that plotly.js does not document. Check these on an upgrade.

/**
 * Plotly records a turn only if it ends on the canvas, and then misses the glide that follows.
 * @param {any} chart
 * @returns {object | undefined} the camera of a 3-D chart, as it is on screen
 */
export function cameraOf(chart) {
  return chart._fullLayout?.scene?._scene?.getCamera();
}

/**
 * @param {HTMLElement} chart
 * @returns {DOMRect} the area between the axes
 */
export function plotArea(chart) {
  return chart.querySelector(".nsewdrag").getBoundingClientRect();
}

/**
 * @param {HTMLElement} chart
 * @returns {{index: number, whole: SVGElement, text: SVGElement, words: SVGElement}[]} the
 *   annotations that are drawn: each with any arrow, without it, and its letters alone
 */
export function labelsOf(chart) {
  return [...chart.querySelectorAll(".annotation-text")].map((words) => {
    const [whole, text] = [words.closest(".annotation"), words.closest(".annotation-text-g")];
    return { index: Number(whole.dataset.index), whole, text, words };
  });
}

/**
 * @param {HTMLElement} chart
 * @returns {SVGElement} the parent of its annotations
 */
export function labelLayerOf(chart) {
  return chart.querySelector(".infolayer");
}

/**
 * @param {HTMLElement} chart
 * @returns {SVGElement[][]} the numbers or names along each axis
 */
export function ticksOf(chart) {
  return ["x", "y"].map((axis) => [...chart.querySelectorAll(`.${axis}tick text`)]);
}

/**
 * @param {HTMLElement} chart
 * @returns {SVGElement[]} the drawings that lie on one another to make it
 */
export function layersOf(chart) {
  return [...chart.querySelectorAll(".main-svg")];
}

/**
 * @param {Element} chart
 * @returns {SVGElement[]} the transparent layers that only catch the pointer
 */
export function pointerLayersOf(chart) {
  return [...chart.querySelectorAll(".draglayer, .hoverlayer, .zoomlayer")];
}

/**
 * A halo keeps a label legible where lines pass behind it.
 * @returns {string} a style sheet
 */
export function labelStyles() {
  return `.gd-chart .annotation-text {
    paint-order: stroke;
    stroke: var(--gd-halo);
    stroke-width: 0.3em;
    stroke-linejoin: round;
  }
  .gd-draggable .nsewdrag { cursor: grab; }`;
}
