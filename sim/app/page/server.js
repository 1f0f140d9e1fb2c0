// Calls to the chart room's server.

import { redraw, state } from "./state.js";

const RETRY_MS = 1000;

export class Refusal extends Error {}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** While the server is away it tries again, so that nothing asked of it is lost. Throws a `Refusal`. */
export async function call(name, given = {}) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(given) };
  while (true) {
    const reply = await fetch(`/api/${name}`, request).then(async (own) => ({ own, text: await own.text() })).catch(
      () => null,
    );
    if (state.isCutOff !== !reply) {
      state.isCutOff = !reply;
      redraw();
    }
    if (reply?.own.ok) return JSON.parse(reply.text);
    if (reply?.own.status >= 500) throw new Refusal("The chart room met a fault of its own. Its terminal tells of it.");
    if (reply) throw new Refusal(JSON.parse(reply.text).error);
    await pause(RETRY_MS);
  }
}
