// The page of `hitclaim play`.

import { get, getFloats } from "../api.js";
import { showError } from "../dom.js";
import { Daemon } from "./daemon.js";
import { Game } from "./game.js";

/** @import {Setup} from './types.js' */

async function start() {
  /** @type {[Setup, Float32Array]} */
  const [setup, triangles] = await Promise.all([get("setup"), getFloats("level")]);
  const daemon = await Daemon.connect(setup.api, setup.token);
  const room = await daemon.call("show", {});
  if (!room) throw new Error("The match has ended.");
  return new Game(daemon, setup, room, triangles);
}

/** Exported for tests, and for a look from the console. */
export const game = await start().catch(showError);
