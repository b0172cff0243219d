// Calls to the server's /api/, which wants the token from the page's own address.

/**
 * The address of /api/NAME.
 * @param {string} name
 * @param {Record<string, string | number>} [query]
 */
function apiURL(name, query = {}) {
  const url = new URL(`/api/${name}`, location.href);
  for (const [key, value] of Object.entries(query)) url.searchParams.set(key, String(value));
  url.searchParams.set("token", new URLSearchParams(location.search).get("token") ?? "");
  return url;
}

/**
 * Throws what the server said, if it refused.
 * @param {URL} url
 * @param {RequestInit} [options]
 */
async function call(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("hitclaim does not answer. Is it still running?");
  });
  if (!response.ok) throw new Error((await response.text()).trim() || response.statusText);
  return response;
}

/**
 * @template T
 * @param {string} name
 * @param {Record<string, string | number>} [query]
 * @returns {Promise<T>}
 */
export async function get(name, query) {
  return (await call(apiURL(name, query))).json();
}

/**
 * Sends JSON. An empty answer gives null.
 * @template T
 * @param {string} name
 * @param {object} body
 * @returns {Promise<T>}
 */
export async function post(name, body) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return JSON.parse((await (await call(apiURL(name), options)).text()) || "null");
}

/**
 * Reads what web.WriteScene wrote, ready for Renderer.upload.
 * @param {string} name
 * @param {Record<string, string | number>} [query]
 */
export async function getFloats(name, query) {
  return new Float32Array(await (await call(apiURL(name, query))).arrayBuffer());
}
