// Small helpers for the document. Text only ever enters it as text, because players choose their own names.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(string | Node)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Shows an error across the top of the page, in place of the last one.
 * @param {unknown} error
 */
export function showError(error) {
  clearError();
  const banner = element("p", "error", error instanceof Error ? error.message : String(error));
  banner.setAttribute("role", "alert");
  document.body.append(banner);
}

export function clearError() {
  document.querySelector("body > .error")?.remove();
}
