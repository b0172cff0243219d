// The page of a recorded match.

import { get } from "../api.js";
import { byId, element, showError } from "../dom.js";
import { ClaimList } from "./match-claims.js";
import { Scene } from "./match-scene.js";
import { storyParts } from "./match-story.js";
import { Timeline } from "./match-timeline.js";
import { colourOf, nameOf, outcomeOf, seconds } from "./match-types.js";
import { legend, pelletRows } from "./picture.js";
import { Sights } from "./sights.js";
import { Transport } from "./transport.js";

/** @import { Story } from "./match-story.js" */
/** @import { Claim, Match, Shot } from "./match-types.js" */

/** @param {string} id */
const part = (id) => byId(id, HTMLElement);

const staysFor = 1.5e6; // how far in time from its shot a claim is drawn, in microseconds

class Page {
  /** @type {{claim: Claim, shot: Shot} | undefined} */
  shown;
  telling = Promise.resolve();
  sights = new Sights(byId("sights", HTMLCanvasElement));
  transport = new Transport(() => this.timeChanged());

  /** @param {Match} match */
  constructor(match) {
    /** @type {(claim: Claim) => void} */
    const choose = (claim) => void this.choose(claim).catch(showError);
    this.match = match;
    this.scene = new Scene(match);
    this.list = new ClaimList(match, choose, () => this.timeline.draw());
    /** @type {Timeline} */
    this.timeline = new Timeline(match, this.list, choose, (time) => this.transport.seek(time));
    this.transport.span(0, match.duration_us);
    part("warnings").append(...match.warnings.map((warning) => element("li", "", warning)));
    const healing = match.claims.some((claim) => claim.heals) ? { healing: "Cited, for healing" } : {};
    const bodies = { cited: "Cited: what was drawn", ...healing, judged: "Judged", present: "Bodies, now" };
    part("legend").append(...legend(bodies));
    part("next").addEventListener("click", () => this.list.step(1, this.transport.time));
    part("previous").addEventListener("click", () => this.list.step(-1, this.transport.time));
    part("whole").addEventListener("click", () => this.scene.frameAll());
    const speed = byId("speed", HTMLSelectElement);
    speed.addEventListener("change", () => (this.transport.speed = Number(speed.value)));
  }

  /** Opens at the first claim's time, since the logs begin before anyone has a body. */
  async start() {
    const { claims, members, duration_us } = this.match;
    this.scene.time = claims[0]?.at_us ?? duration_us / 2;
    await this.scene.load();
    this.transport.seek(this.scene.time);
    this.scene.frameAll();
    part("verdict").textContent = `${members.length} members, ${claims.length} claims, ${seconds(duration_us)}`;
    part("sentence").textContent = "Press Play, or choose a claim.";
  }

  timeChanged() {
    const { time } = this.transport;
    part("clock").textContent = seconds(time);
    const elapsed = time - (this.shown?.claim.at_us ?? 0);
    const flight = this.shown?.shot.picture.flight?.points.at(-1)?.flight_us ?? 0;
    this.scene.shot = -staysFor < elapsed && elapsed < flight + staysFor ? this.shown?.shot : undefined;
    this.scene.seek(time);
  }

  /** @param {Claim} claim */
  async choose(claim) {
    const i = this.match.claims.indexOf(claim);
    this.list.mark(claim);
    this.timeline.draw();
    /** @type {Shot} */
    const shot = await get("shot", { i });
    if (claim !== this.list.chosen) return;
    this.shown = { claim, shot };
    this.scene.claim = claim;
    this.transport.seek(claim.at_us);
    this.scene.frameShot(shot);

    const [shooter, target] = [claim.shooter, claim.target].map((id) => element("bdi", "", nameOf(this.match, id)));
    const outcome = element("span", "", outcomeOf(claim));
    outcome.style.color = colourOf(claim);
    const power = claim.power ? `, power ${Number(claim.power.toFixed(3))}` : "";
    part("verdict").replaceChildren(shooter, `'s shot ${claim.shot} at `, target, `${power} — `, outcome);
    part("sentence").textContent = "";
    part("story").replaceChildren(element("p", "dim", "Reading the logs…"));
    part("pellets").replaceChildren(...pelletRows(shot.picture));
    part("muzzle").hidden = !shot.picture.pellets.length;
    if (shot.picture.pellets.length) this.sights.show(shot.epoch.stances, shot.picture);
    // Each story reads every log, so they go one at a time, and a claim that has been left meanwhile is passed over.
    this.telling = this.telling.then(() => this.tell(claim, i)).catch(showError);
  }

  /**
   * @param {Claim} claim
   * @param {number} i Its index.
   */
  async tell(claim, i) {
    /** @type {Story | undefined} */
    const story = claim === this.list.chosen ? await get("story", { i }) : undefined;
    if (!story || claim !== this.list.chosen) return;
    const context = [story.weapon, story.mode && `${story.mode} mode`].filter(Boolean).join(", ");
    part("sentence").replaceChildren(story.endings.join(" "), element("span", "dim", context && ` (${context})`));
    part("story").replaceChildren(...storyParts(story, claim));
  }
}

try {
  await new Page(await get("match")).start();
} catch (error) {
  showError(error);
}
