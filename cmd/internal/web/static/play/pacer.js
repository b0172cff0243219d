// Decides when a view may be shot at and drawn. Its age is added to a claim's, and counts towards the rewind cap.

// In ms.
/** A frame at 60 Hz, and a little. */
const FRESH_VIEW = 20;
/** How long the picture, or a click, waits for a view as fresh as that. */
const LONGEST_WAIT = 250;
/** What a click then settles for, so that a slow machine can play: the default backtrack_slack. */
const OLDEST_VIEW = 60;

export class Pacer {
  /** Whether a frame has passed without a fresh view. The next to arrive then need not wait for another frame. */
  behind = false;
  drawnAt = 0;

  #freshAt = 0;

  /**
   * @param {number} viewAt When the newest view was asked for.
   * @param {number} now
   * @returns {"act" | "draw" | "wait"} To act is to draw as well.
   */
  next(viewAt, now) {
    this.behind = now - viewAt > (now - this.#freshAt < LONGEST_WAIT ? FRESH_VIEW : OLDEST_VIEW);
    if (this.behind && now - this.drawnAt < LONGEST_WAIT) return "wait";
    this.drawnAt = now;
    if (this.behind) return "draw";
    if (now - viewAt <= FRESH_VIEW) this.#freshAt = now;
    return "act";
  }
}
