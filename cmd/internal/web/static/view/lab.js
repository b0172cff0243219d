// The lab's page. The server plays a run of shots for each setup, and this steps through them.

import { get } from "../api.js";
import { byId, clearError, element, showError } from "../dom.js";
import { bearing, drawShot, focusOf, signed } from "./lab-scene.js";
import { percent, Setup } from "./lab-setup.js";
import { colours, legend, pelletRows } from "./picture.js";
import { Sights } from "./sights.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";

/** @import { Stance } from "../body.js" */
/** @import { Shot } from "./lab-scene.js" */

/** @typedef {{stances: Stance[], shots: Shot[]}} Run */

/** @param {string} id */
const part = (id) => byId(id, HTMLElement);

class Lab {
  /** @type {Run} */
  run = { stances: [], shots: [] };
  /** @type {Shot | undefined} */
  shot;
  fired = 0;
  loads = 0;
  stage = new Stage(byId("scene", HTMLCanvasElement), () => {
    if (this.shot) drawShot(this.stage, this.run.stances, this.shot, this.transport.time);
  });
  sights = new Sights(byId("sights", HTMLCanvasElement));
  transport = new Transport(() => {
    part("clock").textContent = signed(this.transport.time);
    this.stage.redraw();
  });

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    this.transport.speed = 0.25;
    Object.assign(this.stage.orbit, { yaw: -0.1, pitch: -0.3, distance: 620 });
    part("legend").append(...legend({
      cited: "Drawn: on the shooter's screen",
      judged: "Rewound: what was judged",
      present: "Present: where the target is",
    }));
    setup.form.addEventListener("change", () => this.load().catch(showError));
    part("fire").addEventListener("click", () => this.fire());
    part("back").addEventListener("click", () => this.show(this.index - 1));
    part("all").addEventListener("click", () => this.show(this.index, this.run.shots.length));
    part("mismatch").addEventListener("click", () => this.show(this.nextMismatch()));
  }

  get index() {
    return this.shot ? this.shot.number - 1 : -1;
  }

  /** A new setup stays at the same shot, so that modes can be compared. The first opens on hits that vanished. */
  async load() {
    const load = ++this.loads;
    document.body.ariaBusy = "true";
    /** @type {Run} */
    const run = await get("shots", this.setup.values());
    if (load !== this.loads) return;
    clearError();
    this.run = run;
    const telling = run.shots.findIndex((shot) => shot.damage_applied < shot.damage_shown / 2);
    this.show(this.shot ? this.index : Math.max(0, telling));
    document.body.ariaBusy = "false";
    await this.setup.compare();
  }

  /** Returns -1 if the run has none. */
  nextMismatch() {
    const later = this.run.shots.findIndex((shot, i) => i > this.index && shot.mismatch);
    return later >= 0 ? later : this.run.shots.findIndex((shot) => shot.mismatch);
  }

  fire() {
    this.show((this.index + 1) % this.run.shots.length);
    if (!this.shot) return;
    this.transport.seek(this.shot.drawn.time_us - 50_000);
    this.transport.play(this.shot.present.time_us);
  }

  /**
   * @param {number} index
   * @param {number} fired How many shots the running rate should cover, at least.
   */
  show(index, fired = index + 1) {
    const shot = this.run.shots[index];
    if (!shot) return;
    // The camera keeps its angle to the line of fire, wherever along its lane the target has got to.
    this.stage.orbit.yaw += bearing(shot) - (this.shot ? bearing(this.shot) : 0);
    this.stage.orbit.focus = focusOf(this.run.stances, shot);
    this.shot = shot;
    this.fired = Math.max(this.fired, fired);

    const verdict = shot.mismatch ? "Mismatch" : "Match";
    part("verdict").textContent =
      `Shot ${shot.number}: ${verdict}. ${shot.damage_shown} damage shown, ${shot.damage_applied} applied`;
    part("verdict").className = shot.mismatch ? "bad" : "good";
    part("sentence").textContent = shot.sentence;
    part("pellets").replaceChildren(...pelletRows(shot.picture));
    this.sights.show(this.run.stances, shot.picture);
    this.showTimes(shot);
    this.showTally();
  }

  /** @param {Shot} shot */
  showTimes({ track, drawn, judged, present, timed }) {
    const [from, to] = [track[0].time_us, track[track.length - 1].time_us];
    /** @type {(time: number, words: string, colour: string, side: string) => HTMLElement} */
    const mark = (time, words, colour, side) => {
      const made = element("span", side, words);
      Object.assign(made.style, { left: percent(time - from, to - from), color: colour });
      return made;
    };
    part("marks").replaceChildren(
      mark(drawn.time_us, "drawn", colours.cited, "over before"),
      mark(0, "fired", "", "over after"),
      ...(timed ? [mark(judged.time_us, "rewound", colours.judged, "under before")] : []),
      mark(present.time_us, "arrived", colours.present, "under after"),
    );
    this.transport.span(from, to);
    this.transport.seek(present.time_us);
  }

  showTally() {
    const { shots } = this.run;
    const mismatches = shots.slice(0, this.fired).filter((shot) => shot.mismatch).length;
    part("rate").textContent = percent(mismatches, this.fired);
    part("rate").className = mismatches ? "bad" : "good";
    part("count").textContent = `${mismatches} of ${this.fired} shots`;
    part("shots").replaceChildren(...shots.map((shot, i) => {
      const cell = element("i", i >= this.fired ? "" : shot.mismatch ? "bad" : "good");
      cell.classList.toggle("chosen", shot === this.shot);
      cell.title = `Shot ${shot.number}`;
      cell.addEventListener("click", () => this.show(i));
      return cell;
    }));
    byId("back", HTMLButtonElement).disabled = this.index === 0;
    byId("mismatch", HTMLButtonElement).disabled = this.nextMismatch() < 0;
  }
}

try {
  await new Lab(new Setup(await get("choices"))).load();
} catch (error) {
  showError(error);
}
