// The player's movement. Receivers check it against the rules' speeds, so no step is longer than they allow.

import { add, scale, sub } from "../geom.js";

/** @import {Rules, Stance, Vec} from './types.js' */
/** @import {Surroundings} from './surroundings.js' */
/** @typedef {{forward: number, right: number, jump: boolean, dash: boolean, stance: string}} Wish */

// In metres and seconds.
const GRAVITY = 22;
const JUMP_SPEED = 8;
const STEP_HEIGHT = 0.6; // as the bots'
const HOVER = 0.02; // so that rounding a pose never puts the feet under the floor
const ABYSS = 20; // below the level's lowest point
const DASH_TIME = 0.18;
const DASH_REST = 0.7;
const GRIP_TIME = 0.05; // to take up a new speed
const AIR_GRIP_TIME = 0.25;

/** Share of a run that is left in any stance but the first. */
const STANCE_PACE = 0.5;
/** Bounds the work of one move under rules with great speeds; the body is slower instead. */
const MAX_PIECES = 32;
/** @type {Vec} */
const UP = [0, 1, 0];
/** @type {Vec} */
const DOWN = [0, -1, 0];

export class Body {
  /** @type {Vec} Of the feet. */
  position = [0, 0, 0];
  /** @type {Vec} What the last move came to, walls included. */
  velocity = [0, 0, 0];
  yaw = 0;
  pitch = 0;
  stance = 0;

  /** @type {Vec} The velocity that the body would have in the open. */
  #drive = [0, 0, 0];
  #grounded = false;
  #sinceDash = Infinity;
  #walls;

  /** @param {Surroundings} walls */
  constructor(walls) {
    this.#walls = walls;
  }

  /**
   * @param {Vec} position
   * @param {Vec} facing A point.
   */
  place(position, facing) {
    const [x, , z] = sub(facing, position);
    this.position = [...position];
    this.stop();
    [this.yaw, this.pitch, this.stance] = [Math.atan2(-x, -z), 0, 0];
  }

  stop() {
    this.velocity = [0, 0, 0];
    this.#drive = [0, 0, 0];
  }

  /** @param {Rules} rules */
  muzzle(rules) {
    const [x, y, z] = (rules.stances[this.stance] ?? rules.stances[0]).muzzle;
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    return add(this.position, [x * cos + z * sin, y, z * cos - x * sin]);
  }

  /** @param {Rules} rules */
  fellOut(rules) {
    return this.position[1] < this.#walls.lowest - ABYSS * rules.units_per_metre;
  }

  /**
   * @param {Wish} wish
   * @param {Rules} rules
   * @param {number} seconds Above 0.
   */
  move(wish, rules, seconds) {
    this.#takeStance(wish.stance, rules);
    this.#steer(wish, rules, seconds);
    const from = this.position;
    const radius = Math.max(...rules.stances[0].parts.map((p) => p.shape.radius + Math.max(p.size[0], p.size[2]) / 2));
    const pieces = Math.min(MAX_PIECES, 1 + Math.floor((Math.hypot(...this.#drive) * seconds) / (radius / 2)));
    for (let i = 0; i < pieces; i++) {
      this.#walk(rules, radius, seconds / pieces);
      this.#fall(rules, radius, seconds / pieces);
    }
    this.velocity = scale(sub(this.position, from), 1 / seconds);
  }

  /** @type {(name: string, rules: Rules) => void} */
  #takeStance(name, { stances }) {
    const wanted = Math.max(
      0,
      stances.findIndex((s) => s.name === name),
    );
    const height = heightOf(stances[wanted]);
    if (
      !stances[this.stance] ||
      height <= heightOf(stances[this.stance]) ||
      this.#walls.trace(this.position, UP, height) === height
    )
      this.stance = wanted;
  }

  /** @type {(wish: Wish, rules: Rules, seconds: number) => void} */
  #steer(wish, { movement, units_per_metre: metre }, seconds) {
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const dashing = wish.dash && this.#sinceDash > DASH_REST;
    const forward = dashing && wish.right === 0 ? wish.forward || 1 : wish.forward;
    const length = Math.hypot(forward, wish.right) || 1;
    const [x, z] = [(wish.right * cos - forward * sin) / length, (-wish.right * sin - forward * cos) / length];
    const drive = this.#drive;
    this.#sinceDash = dashing ? 0 : this.#sinceDash + seconds;
    if (dashing) {
      [drive[0], drive[2]] = [x * movement.dash, z * movement.dash];
    } else if (this.#sinceDash > DASH_TIME) {
      const speed = movement.run * (this.stance === 0 ? 1 : STANCE_PACE);
      const grip = 1 - Math.exp(-seconds / (this.#grounded ? GRIP_TIME : AIR_GRIP_TIME));
      drive[0] += (x * speed - drive[0]) * grip;
      drive[2] += (z * speed - drive[2]) * grip;
    }
    if (wish.jump && this.#grounded) [drive[1], this.#grounded] = [Math.min(JUMP_SPEED * metre, movement.fall), false];
  }

  /**
   * Above the height of a step the body is a stack of spheres, which walls push aside.
   * @type {(rules: Rules, radius: number, seconds: number) => void}
   */
  #walk(rules, radius, seconds) {
    const [from, walls] = [this.position, this.#walls];
    const stride = Math.min(radius / 2, Math.hypot(this.#drive[0], this.#drive[2]) * seconds);
    const top = heightOf(rules.stances[this.stance]) - radius;
    const bottom = Math.min(top, STEP_HEIGHT * rules.units_per_metre + radius);
    const heights = [bottom, (2 * bottom + top) / 3, (bottom + 2 * top) / 3, top];
    let to = add(from, shorten([this.#drive[0], 0, this.#drive[2]], stride, true));
    for (const y of [...heights, ...heights]) {
      // twice, for corners
      const centre = add(to, [0, y, 0]);
      const point = walls.touch(centre, radius);
      if (!point) continue;
      const [x, rise, z] = sub(centre, point);
      const clear = Math.sqrt(Math.max(0, radius ** 2 - rise ** 2));
      to = add(to, shorten([x, 0, z], clear - Math.hypot(x, z), true));
    }
    to = add(from, shorten(sub(to, from), stride, false));
    // A gap that is too narrow pushes from both sides, and cannot be entered.
    /** @param {Vec} feet */
    const wedged = (feet) => heights.some((y) => walls.touch(add(feet, [0, y, 0]), 0.7 * radius));
    if (!wedged(to) || wedged(from)) this.position = to;
  }

  /** @type {(rules: Rules, radius: number, seconds: number) => void} */
  #fall(rules, radius, seconds) {
    const { movement, units_per_metre: metre } = rules;
    const [x, y, z] = this.position;
    const height = heightOf(rules.stances[this.stance]);
    const step = Math.min(STEP_HEIGHT * metre, height / 2);
    const most = movement.fall * seconds;
    const reach = height + step + most;
    let [floor, ceiling] = [this.#walls.floorless ? this.#walls.lowest + HOVER * metre : -Infinity, Infinity];
    const r = radius / 2;
    for (const [dx, dz] of [
      [0, 0],
      [r, r],
      [r, -r],
      [-r, r],
      [-r, -r],
    ]) {
      /** @type {Vec} */
      const knee = [x + dx, y + step, z + dz];
      floor = Math.max(floor, knee[1] - this.#walls.trace(knee, DOWN, reach) + HOVER * metre);
      ceiling = Math.min(ceiling, knee[1] + this.#walls.trace(knee, UP, reach) - HOVER * metre);
    }
    const drive = this.#drive;
    drive[1] = Math.max(drive[1] - GRAVITY * metre * seconds, -movement.fall);
    let to = y + drive[1] * seconds;
    if (to > y && to + height > ceiling) [to, drive[1]] = [Math.max(y, ceiling - height), 0];
    this.#grounded = drive[1] <= 0 && (to <= floor || (this.#grounded && y - floor < step));
    if (this.#grounded) {
      // A stair is taken at about the pace of the body, so that the eye does not jump.
      const climb = Math.min(most, 1.2 * Math.max(movement.run, Math.hypot(drive[0], drive[2])) * seconds);
      const target = Math.min(floor, Math.max(y, ceiling - height));
      [to, drive[1]] = [Math.min(y + climb, Math.max(Math.min(to, y - climb), target)), 0];
    }
    this.position = [x, to, z];
  }
}

/** @param {Stance} stance */
export function heightOf({ muzzle, parts }) {
  const tops = parts.map(({ shape, size }) => Math.max(shape.a[1], shape.b[1]) + shape.radius + size[1] / 2);
  return Math.max(muzzle[1], ...tops);
}

/**
 * Returns v with at most a length or, if exact, with just that length.
 * @type {(v: Vec, length: number, exact: boolean) => Vec}
 */
function shorten(v, length, exact) {
  const present = Math.hypot(...v);
  return present > 0 && (exact || present > length) ? scale(v, length / present) : v;
}
