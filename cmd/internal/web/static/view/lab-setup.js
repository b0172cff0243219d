// The form that sets the lab up, with each mode's mismatch rate on the chosen link.

import { get } from "../api.js";
import { byId, element } from "../dom.js";

/** @type {Record<string, string>} */
const judges = {
  lead: "target tests where it is now",
  victim: "target rewinds by an estimate",
  shadow: "as victim; claims are only logged",
  shooter: "shooter claims, target verifies",
  server: "referee rewinds by an estimate",
};

/** @type {(part: number, whole: number) => string} */
export const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

export class Setup {
  form = byId("setup", HTMLFormElement);
  /** @type {Map<string, {rate: HTMLElement, bar: HTMLElement}>} */
  #rates = new Map();
  #compared = "";

  /** @param {{modes: string[], movements: string[]}} choices */
  constructor({ modes, movements }) {
    byId("movement", HTMLSelectElement).append(...movements.map((m) => new Option(m, m, false, m === "zigzag")));
    byId("modes", HTMLElement).append(...modes.map((mode) => {
      const radio = element("input", "");
      Object.assign(radio, { type: "radio", name: "mode", value: mode, checked: mode === "victim" });
      const [rate, bar] = [element("output", ""), element("i", "bar")];
      this.#rates.set(mode, { rate, bar });
      return element("label", "mode", radio, element("b", "", mode), rate, element("small", "", judges[mode]), bar);
    }));
    this.form.addEventListener("input", () => this.#echo());
    this.#echo();
  }

  /** @returns {Record<string, string>} */
  values() {
    return Object.fromEntries([...new FormData(this.form)].map(([name, value]) => [name, String(value)]));
  }

  /** Fills in the rates, one mode at a time, and stops if the link changes meanwhile. */
  async compare() {
    const link = { ...this.values(), mode: "" };
    const key = JSON.stringify(link);
    if (key === this.#compared) return;
    this.#compared = key;
    for (const { rate, bar } of this.#rates.values()) [rate.textContent, bar.style.width] = ["…", "0"];
    for (const [mode, { rate, bar }] of this.#rates) {
      /** @type {{mismatches: number, shots: number}} */
      const { mismatches, shots } = await get("rate", { ...link, mode });
      if (key !== this.#compared) return;
      rate.textContent = bar.style.width = percent(mismatches, shots);
      rate.className = mismatches ? "bad" : "good";
    }
  }

  #echo() {
    const values = this.values();
    for (const name of ["ping", "jitter"]) byId(`${name}-value`, HTMLElement).textContent = `${values[name]} ms`;
  }
}
