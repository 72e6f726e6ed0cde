/**
 * An element. Strings among the children stay text.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 * @returns {any}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * @param {string} outline an SVG path on a 24 × 24 grid
 * @returns {SVGElement}
 */
export function icon(outline) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", outline);
  return svg;
}

/**
 * @param {HTMLElement} button
 * @param {string} name
 * @param {string} outline
 * @param {string} key that does the same
 * @returns {HTMLElement} the button, now with this icon and name
 */
export function withIcon(button, name, outline, key = "") {
  button.setAttribute("aria-label", name);
  button.title = key ? `${name} (${key})` : name;
  button.replaceChildren(icon(outline));
  return button;
}
