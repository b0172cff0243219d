// Pairs each hit that the page showed with the authority's verdict, and counts the results by mode.

/** @import {Drawn, Hit, Vec, Verdict} from './types.js' */

/**
 * `changed` is other damage than was shown, `unseen` damage for a seeming miss, and `blocked` a hit on a guard.
 * `dead` is a hit that came to nothing on a life that had ended, which says nothing of the mode.
 * @typedef {'waiting' | 'confirmed' | 'changed' | 'refused' | 'unanswered' | 'unseen' | 'blocked' | 'dead'} State
 */

/**
 * @typedef {object} Answer
 * @property {number} shot
 * @property {number} target
 * @property {Hit | null} hit
 * @property {Verdict | null} verdict
 * @property {Vec} position Of the target's feet.
 * @property {string} mode That of the shot, which a swap does not change.
 * @property {State} state
 * @property {boolean} lifeEnded Whether the life that was hit ended before the wait for a verdict did.
 * @property {number} madeAt In ms, as is changedAt.
 * @property {number} changedAt
 */

/** How long, in ms, a late verdict can still correct the count. */
const MEMORY = 15000;
/** Shots whose mode is remembered: more than can be fired during the longest flight. */
const MAX_SHOTS = 1024;
/** Bodies whose last death is remembered: several times as many as a room holds. */
const MAX_DEAD = 1024;
/** Damage crosses the wire as a 32-bit float. */
const SAME_DAMAGE = 0.01;

export class Answers {
  /** @type {Answer[]} Oldest first. */
  recent = [];
  /** @type {Map<string, Record<State, number>>} By mode. */
  counts = new Map();
  /** @type {Map<number, string>} */
  #modes = new Map();
  /** @type {Map<number, number>} By body, the last life that is known to have ended. */
  #ended = new Map();

  /**
   * @param {number} shot
   * @param {string} mode
   */
  fired(shot, mode) {
    this.#modes.set(shot, mode);
    this.#modes.delete(shot - MAX_SHOTS);
  }

  /**
   * @param {number} shot
   * @param {Hit} hit
   * @param {number} now
   */
  seen(shot, hit, now) {
    // An authority that flies a rocket itself can be done before the page sees it land.
    const early = this.recent.find((a) => !a.hit && a.shot === shot && a.target === hit.target);
    const answer = early ?? this.#add(shot, hit.target, hit.position, now);
    if (!answer) return;
    answer.hit = hit;
    answer.lifeEnded = hit.life <= (this.#ended.get(hit.target) ?? -1);
    this.#settle(answer, stateOf(answer), now);
  }

  /**
   * @param {Verdict} verdict On one of the player's shots.
   * @param {Vec} position Where its target is drawn.
   * @param {number} now
   */
  judged(verdict, position, now) {
    const { shot, target, claim } = verdict;
    const shown = this.recent.find(
      (a) => !a.verdict && a.shot === shot && a.target === target && (claim === 0 || claim === a.hit?.claim),
    );
    const answer = shown ?? (claim === 0 && verdict.damage > 0 ? this.#add(shot, target, position, now) : null);
    if (!answer) return;
    answer.verdict = verdict;
    this.#settle(answer, stateOf(answer), now);
  }

  /**
   * A hit that was already lost stays so.
   * @param {number} member
   * @param {number} life
   */
  died(member, life) {
    if (life <= (this.#ended.get(member) ?? -1)) return;
    this.#ended.delete(member);
    this.#ended.set(member, life);
    // Enemies come and go without end, so the longest dead are forgotten.
    if (this.#ended.size > MAX_DEAD) this.#ended.delete(this.#ended.keys().next().value ?? member);
    for (const a of this.recent) {
      if (a.state === "waiting" && a.target === member && a.hit && a.hit.life <= life) a.lifeEnded = true;
    }
  }

  /**
   * Gives up on overdue verdicts. Outside shooter mode a miss gets none, so silence is the only refusal.
   * @param {number} now
   * @param {number} patience In ms.
   */
  expire(now, patience) {
    for (const a of this.recent) {
      const wait = a.mode === "shooter" ? MEMORY / 2 : patience;
      if (a.state === "waiting" && now - a.madeAt > wait) this.#settle(a, a.lifeEnded ? "dead" : "unanswered", now);
    }
    this.recent = this.recent.filter((a) => now - a.madeAt < MEMORY);
  }

  /**
   * Keeps each number with its target, where the player is looking.
   * @param {Drawn[]} poses
   */
  follow(poses) {
    for (const a of this.recent)
      a.position = poses.find((p) => p.alive && p.body === a.target)?.position ?? a.position;
  }

  clear() {
    this.recent = [];
    this.counts.clear();
  }

  /** @param {string} mode */
  countsOf(mode) {
    const zero = { waiting: 0, confirmed: 0, changed: 0, refused: 0, unanswered: 0, unseen: 0, blocked: 0, dead: 0 };
    const counts = this.counts.get(mode) ?? zero;
    this.counts.set(mode, counts);
    return counts;
  }

  /**
   * @param {number} shot
   * @param {number} target
   * @param {Vec} position
   * @param {number} now
   * @returns {Answer | null} Null for a shot that another page fired.
   */
  #add(shot, target, position, now) {
    const mode = this.#modes.get(shot);
    if (!mode) return null;
    /** @type {Answer} */
    const answer = {
      shot,
      target,
      position,
      mode,
      hit: null,
      verdict: null,
      state: "waiting",
      lifeEnded: false,
      madeAt: now,
      changedAt: now,
    };
    this.recent.push(answer);
    this.countsOf(mode).waiting++;
    return answer;
  }

  /**
   * @param {Answer} answer
   * @param {State} state
   * @param {number} now
   */
  #settle(answer, state, now) {
    const counts = this.countsOf(answer.mode);
    counts[answer.state]--;
    counts[state]++;
    answer.state = state;
    answer.changedAt = now;
  }
}

/**
 * @param {Answer} answer
 * @returns {State}
 */
function stateOf({ hit, verdict, lifeEnded }) {
  if (!hit) return "unseen";
  if (hit.damage === 0 && !verdict?.damage) return "blocked";
  if (!verdict) return "waiting";
  if (verdict.damage === 0) return lifeEnded || verdict.reason === "wrong_life" ? "dead" : "refused";
  return Math.abs(verdict.damage - hit.damage) < SAME_DAMAGE ? "confirmed" : "changed";
}
