// The player's health under game_health, where the daemon verifies hits and leaves the rest to the game.

/** @import {Rules, Status, Verdict} from './types.js' */

export class Health {
  #life = 0;
  /** Damage in that life, less healing. */
  #lost = 0;

  /**
   * Applies a verdict on the player's body, and reports whether it is the end of that life.
   * @param {Verdict} verdict
   * @param {Rules} rules
   */
  take({ life, damage, heals }, rules) {
    if (!rules.game_health || life < this.#life || damage === 0) return false;
    if (life > this.#life) this.#lost = 0;
    this.#life = life;
    if (this.#lost >= rules.health) return false;
    this.#lost = Math.max(0, this.#lost + (heals ? -damage : damage));
    return this.#lost >= rules.health;
  }

  /**
   * Returns a status with the health that the page keeps, if it keeps any. It has no armour then.
   * @param {Status} status
   * @param {Rules} rules
   * @returns {Status}
   */
  shown(status, rules) {
    if (!rules.game_health) return status;
    return { ...status, health: rules.health - (status.life === this.#life ? this.#lost : 0), armour: 0 };
  }
}
