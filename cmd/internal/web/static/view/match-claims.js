// The filters, and the list of the claims that pass them.

import { byId, element } from "../dom.js";
import { clamp } from "../geom.js";
import { colourOf, figure, nameOf, outcomeOf, seconds } from "./match-types.js";
import { colours } from "./picture.js";

/** @import { Claim, Match } from "./match-types.js" */

const listed = 300; // at a time, round the chosen claim
const keys = /** @type {const} */ (["shooter", "target", "outcome", "reason"]);

export class ClaimList {
  /** @type {Claim[]} */
  passing = [];
  /** @type {Claim | undefined} */
  chosen;
  #match;
  #choose;

  /**
   * @param {Match} match
   * @param {(claim: Claim) => void} choose
   * @param {() => void} filtered
   */
  constructor(match, choose, filtered) {
    this.#match = match;
    this.#choose = choose;
    for (const key of keys) {
      /** @type {Map<string | number, number>} */
      const counts = new Map();
      for (const claim of match.claims) if (claim[key]) counts.set(claim[key], (counts.get(claim[key]) ?? 0) + 1);
      const options = [...counts].map(([value, count]) =>
        new Option(`${typeof value === "number" ? nameOf(match, value) : value} (${count})`, String(value)));
      options.sort((a, b) => a.text.localeCompare(b.text));
      byId(key, HTMLSelectElement).append(new Option("any", ""), ...options);
    }
    byId("filters", HTMLFormElement).addEventListener("change", () => {
      this.#filter();
      filtered();
    });
    this.#filter();
  }

  /**
   * Chooses the claim after the chosen one, or before it. If that is filtered out, it goes from a time.
   * @param {1 | -1} way
   * @param {number} time
   */
  step(way, time) {
    const { passing, chosen } = this;
    const at = chosen ? passing.indexOf(chosen) : -1;
    const near = way > 0 ? passing.find((c) => c.at_us >= time) : passing.findLast((c) => c.at_us <= time);
    const next = at >= 0 ? passing.at((at + way) % passing.length) : near ?? passing.at(way > 0 ? 0 : -1);
    if (next) this.#choose(next);
  }

  /** @param {Claim | undefined} chosen */
  mark(chosen) {
    this.chosen = chosen;
    const { passing } = this;
    const list = byId("claims", HTMLElement);
    const focused = list.contains(document.activeElement);
    const at = chosen ? passing.indexOf(chosen) : 0;
    const first = clamp(at - listed / 2, 0, Math.max(0, passing.length - listed));
    const some = passing.length > listed ? `; ${first + 1} to ${first + listed} listed` : "";
    byId("count", HTMLElement).textContent = `${passing.length} of ${this.#match.claims.length} claims${some}`;
    list.replaceChildren(...passing.slice(first, first + listed).map((claim) => this.#row(claim)));
    const row = list.querySelector(".chosen");
    row?.scrollIntoView({ block: "nearest" });
    if (focused && row instanceof HTMLElement) row.focus();
  }

  #filter() {
    const wanted = keys.map((key) => ({ key, value: byId(key, HTMLSelectElement).value })).filter((w) => w.value);
    this.passing = this.#match.claims.filter((claim) => wanted.every(({ key, value }) => String(claim[key]) === value));
    this.mark(this.chosen);
  }

  /** @param {Claim} claim */
  #row(claim) {
    const [shooter, target] = [claim.shooter, claim.target].map((id) => element("bdi", "", nameOf(this.#match, id)));
    const outcome = element("span", "outcome", outcomeOf(claim));
    outcome.style.color = colourOf(claim);
    const sign = claim.heals ? "+" : "";
    const shown = claim.shown === null ? "–" : sign + figure(claim.shown);
    const damage = element("span", "", `${shown} → ${sign}${figure(claim.applied)}`);
    damage.title = claim.heals ? "Healing shown → healing applied" : "Damage shown → damage applied";
    if (claim.heals) damage.style.color = colours.healing;
    const who = element("span", "", shooter, " at ", target);
    const row = element("button", "", who, element("span", "", seconds(claim.at_us)), outcome, damage);
    row.classList.toggle("chosen", claim === this.chosen);
    row.addEventListener("click", () => this.#choose(claim));
    return row;
  }
}
