// Tracers, rockets, bursts and swings. They are only drawn: what they hit comes from the daemon.

import { along, cross, distance, lerp, scale, sub, unit } from "../geom.js";
import { rgba } from "../renderer.js";

/** @import {Renderer} from '../renderer.js' */
/** @import {Leg, Rules, Shot, Trajectory, Vec, Weapon} from './types.js' */
/** @import {Surroundings} from './surroundings.js' */

/**
 * @typedef {object} Effect
 * @property {Shot} shot
 * @property {Weapon} weapon
 * @property {boolean} own
 * @property {Vec} from Where it is seen to start. The player's own would be a dot if it left the eye.
 * @property {Vec[]} ends One for each pellet. A projectile's is where it bursts.
 * @property {Leg[]} legs Of a projectile. Until the daemon has given them, there is only the first.
 * @property {boolean} burst Whether an event has ended the flight.
 * @property {number} firedAt In ms.
 * @property {number} lasts In ms: a tracer's life, a swing, or a flight until its burst.
 */

const [TRACER_TIME, BURST_TIME] = [220, 320]; // ms
/** Metres ahead of the eye at which an incoming tracer ends. Any nearer and it would fill the picture. */
const TRACER_CLEARANCE = 1.5;
/** How long, in ms, the player's projectile takes to move from the barrel onto its true path. */
const MERGE_TIME = 250;
/** Straight pieces in a projectile's trail. */
const TRAIL_PIECES = 6;
const MAX_EFFECTS = 128;
const [OWN, OTHERS, FIRE, STEEL] = ["#ffe9a3", "#ff8a7a", "#ffa23d", "#dfe8f5"];

export class Effects {
  /** @type {Effect[]} */
  #live = [];
  #walls;

  /** @param {Surroundings} walls */
  constructor(walls) {
    this.#walls = walls;
  }

  /** Whether the player's blade is out, and so not at rest in the hand. */
  get swinging() {
    return this.#live.some((e) => e.own && e.weapon.kind === "melee");
  }

  /**
   * @param {Shot} shot
   * @param {Rules} rules
   * @param {number} firedAt
   * @param {Vec | null} barrel The end of the player's weapon, or null for another's shot.
   * @returns {Effect | null}
   */
  add(shot, rules, firedAt, barrel) {
    const weapon = rules.weapons.find((w) => w.name === shot.weapon);
    if (!weapon) return null;
    const ends = shot.pellets.map((way) => along(shot.origin, way, this.#walls.trace(shot.origin, way, weapon.range)));
    const lasts = {
      hitscan: TRACER_TIME,
      melee: (1000 * (weapon.last_frame + 2)) / rules.frame_rate,
      projectile: (1000 * weapon.range) / weapon.speed,
    }[weapon.kind];
    const velocity = scale(shot.direction, weapon.speed);
    const legs = [{ flight_us: 0, origin: shot.origin, velocity, gravity: weapon.gravity }];
    const from = barrel ?? shot.origin;
    const effect = { shot, weapon, own: barrel !== null, from, ends, legs, burst: false, firedAt, lasts };
    this.#live.push(effect);
    if (this.#live.length > MAX_EFFECTS) this.#live.shift();
    return effect;
  }

  /**
   * Puts a projectile on the path that the daemon gives for it.
   * @param {Effect} effect
   * @param {Trajectory} path
   */
  follow(effect, { legs, end }) {
    effect.legs = legs;
    if (effect.burst) return;
    effect.ends = [end.origin];
    effect.lasts = end.flight_us / 1000;
  }

  /**
   * Ends a flight now. Another's burst is not announced, so its first verdict stands in for it.
   * @param {number} shooter
   * @param {number} shot
   * @param {Vec | null} point Null for wherever it has got to.
   * @param {number} now
   */
  burst(shooter, shot, point, now) {
    const e = this.#live.find((e) => e.shot.shooter === shooter && e.shot.shot === shot);
    if (e?.weapon.kind !== "projectile" || now > e.firedAt + e.lasts) return;
    e.burst = true;
    e.ends = [point ?? placeAt(e, now - e.firedAt)];
    e.lasts = now - e.firedAt;
  }

  /**
   * @param {Renderer} renderer
   * @param {Rules} rules
   * @param {(body: number) => Vec | null} muzzleOf
   * @param {number} now
   */
  draw(renderer, rules, muzzleOf, now) {
    this.#live = this.#live.filter(
      (e) => now < e.firedAt + e.lasts + (e.weapon.kind === "projectile" ? BURST_TIME : 0),
    );
    for (const e of this.#live) {
      const age = Math.max(0, now - e.firedAt);
      if (e.weapon.kind === "projectile") drawFlight(renderer, e, age);
      else if (e.weapon.kind === "melee") drawSwing(renderer, e, age, muzzleOf(e.shot.shooter) ?? e.from, rules);
      else drawTracers(renderer, e, age, TRACER_CLEARANCE * rules.units_per_metre);
    }
  }
}

/** @type {(renderer: Renderer, effect: Effect, age: number, clearance: number) => void} */
function drawTracers(renderer, { own, from, ends, lasts }, age, clearance) {
  for (const end of ends) {
    const [start, finish] = [from, end].map((point) => renderer.lens.depth(point) - (own ? 0 : clearance));
    if (start <= 0 && finish <= 0) continue;
    const cut = lerp(from, end, start / (start - finish));
    renderer.line(start < 0 ? cut : from, finish < 0 ? cut : end, rgba(own ? OWN : OTHERS, 1 - age / lasts), 2);
  }
}

/**
 * Returns where a projectile is drawn, some ms after its shot.
 * @type {(effect: Effect, age: number) => Vec}
 */
function placeAt({ legs, from, shot }, age) {
  const leg = legs.filter((l) => l.flight_us <= 1000 * age).at(-1) ?? legs[0];
  const seconds = age / 1e3 - leg.flight_us / 1e6;
  const point = along(along(leg.origin, leg.velocity, seconds), [0, -1, 0], (leg.gravity * seconds ** 2) / 2);
  return along(point, sub(from, shot.origin), Math.max(0, 1 - age / MERGE_TIME));
}

/** @type {(renderer: Renderer, effect: Effect, age: number) => void} */
function drawFlight(renderer, effect, age) {
  const { weapon, ends, lasts } = effect;
  const [end] = ends;
  if (age < lasts) {
    const nose = placeAt(effect, age);
    const piece = Math.min(age, TRACER_TIME) / TRAIL_PIECES;
    for (let i = 0; i < TRAIL_PIECES; i++) {
      renderer.line(placeAt(effect, age - (i + 1) * piece), placeAt(effect, age - i * piece), rgba(FIRE, 0.6), 4);
    }
    renderer.sphere(nose, Math.min(weapon.radius, distance(nose, renderer.lens.eye) / 20), rgba(FIRE));
    return;
  }
  const share = (age - lasts) / BURST_TIME;
  renderer.sphere(end, (weapon.radius + weapon.splash) * Math.sqrt(share), rgba(FIRE, 0.4 * (1 - share)));
}

/** @type {(renderer: Renderer, effect: Effect, age: number, hand: Vec, rules: Rules) => void} */
function drawSwing(renderer, { weapon, shot }, age, hand, { frame_rate: rate, units_per_metre: metre }) {
  const level = unit(cross(shot.direction, [0, 1, 0]));
  const right = along(scale(level, Math.cos(weapon.tilt)), cross(level, shot.direction), Math.sin(weapon.tilt));
  /** @param {number} frame */
  const tip = (frame) => {
    const share = (frame - weapon.first_frame) / Math.max(1, weapon.last_frame - weapon.first_frame);
    const angle = weapon.arc * (0.5 - Math.min(1, Math.max(0, share)));
    return along(along(hand, shot.direction, weapon.range * Math.cos(angle)), right, weapon.range * Math.sin(angle));
  };
  const frame = (age * rate) / 1000;
  const grip = along(along(hand, shot.direction, 0.3 * metre), [0, -1, 0], 0.3 * metre);
  renderer.capsule(grip, tip(frame), 0.02 * metre, rgba(STEEL));
  for (let back = 0; back < 4; back++) {
    renderer.line(tip(frame - back), tip(frame - back - 1), rgba(STEEL, 0.8 - 0.2 * back), 6);
  }
}
