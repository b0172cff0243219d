// Keeps text up to date from frame to frame. It only ever sets textContent, since members choose their own names.

import { byId } from "../dom.js";

/** @param {string} id */
export const panel = (id) => byId(id, HTMLElement);

/**
 * Writes only what differs, so that a call in every frame causes no layout.
 * @param {Element} target
 * @param {string | number} text
 */
export function write(target, text) {
  if (target.textContent !== String(text)) target.textContent = String(text);
}

/**
 * Makes an element's children show these rows, reusing those that it has.
 * @param {HTMLElement} parent A table's body, or a list.
 * @param {{className: string, cells: (string | number)[]}[]} rows
 */
export function fill(parent, rows) {
  const [rowTag, cellTag] = parent instanceof HTMLTableSectionElement ? ["tr", "td"] : ["li", "span"];
  while (parent.children.length > rows.length) parent.lastElementChild?.remove();
  rows.forEach(({ className, cells }, i) => {
    const row = parent.children[i] ?? parent.appendChild(document.createElement(rowTag));
    if (row.className !== className) row.className = className;
    cells.forEach((text, k) => write(row.children[k] ?? row.appendChild(document.createElement(cellTag)), text));
  });
}
