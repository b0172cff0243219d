// A connection to the local API, over WebSocket.

/** @import {Ops, RoomEvent} from './types.js' */
/** @typedef {{id: number, ok: boolean, error: {code: string, message: string}}} Reply */

/** A verdict or an epoch can arrive between any two calls, so these refusals are part of play. */
const ORDINARY = new Set(["dead", "alive", "too_soon", "no_ammo", "unknown_view", "not_in_room"]);

export class Daemon {
  /** @type {(event: RoomEvent) => void} */
  onEvent = () => {};
  /** @type {(message: string) => void} */
  onRefusal = () => {};
  onClose = () => {};

  #socket;
  #lastID = 0;
  /** @type {Map<number, (reply: Reply | null) => void>} */
  #waiting = new Map();

  /** @param {WebSocket} socket An open one. */
  constructor(socket) {
    this.#socket = socket;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.event) {
        this.onEvent(message);
        return;
      }
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    };
    socket.onclose = () => {
      this.#waiting.forEach((settle) => settle(null));
      this.#waiting.clear();
      this.onClose();
    };
  }

  /**
   * @param {string} address
   * @param {string} token
   */
  static async connect(address, token) {
    const socket = new WebSocket(`ws://${address}/`);
    await new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onerror = () => reject(new Error(`cannot reach the local API at ${address}`));
    });
    const daemon = new Daemon(socket);
    if (!(await daemon.call("hello", { version: 1, token, events: true }))) {
      throw new Error("the local API refused this page");
    }
    return daemon;
  }

  /**
   * @template {keyof Ops} Op
   * @param {Op} op
   * @param {Ops[Op][0]} fields
   * @returns {Promise<Ops[Op][1] | null>} Null if the call was refused, or the daemon has gone.
   */
  call(op, fields) {
    if (this.#socket.readyState !== WebSocket.OPEN) return Promise.resolve(null);
    const id = ++this.#lastID;
    this.#socket.send(JSON.stringify({ op, id, ...fields }));
    return new Promise((resolve) => {
      this.#waiting.set(id, (reply) => {
        if (reply && !reply.ok && !ORDINARY.has(reply.error.code)) this.onRefusal(`${op}: ${reply.error.message}`);
        resolve(reply?.ok ? /** @type {Ops[Op][1]} */ (/** @type {unknown} */ (reply)) : null);
      });
    });
  }
}
