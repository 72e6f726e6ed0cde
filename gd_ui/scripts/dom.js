/**
 * An element with these properties. Strings among the children stay text.
 * @param {string} tag
 * @param {Record<string, any>} fields
 * @param {...(Node | string)} children
 * @returns {any}
 */
export function element(tag, fields, ...children) {
  const node = Object.assign(document.createElement(tag), fields);
  node.append(...children);
  return node;
}
