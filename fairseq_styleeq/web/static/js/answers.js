// The server's answers, filed under their questions.
//
// The page never handles a response. It draws itself from its state, asking here for what that state needs, and
// draws again when something arrives. So a slow answer to an old question has no way onto the screen.

const REMEMBERED = 200;
const UNANSWERED = "the server does not answer; is styleeq serve still running?";

const unanswered = () => Promise.reject(new Error(UNANSWERED));

/** The response, unless it is a refusal. */
export async function send(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const options = body === undefined ? {} : { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(path, { ...options, signal }).catch(unanswered);
  if (!response.ok) throw new Error((await response.json().catch(unanswered)).error);
  return response;
}

export const request = async (...question) => (await send(...question)).json().catch(unanswered);

export class Answers {
  #known = new Map();
  #pending = new Map();
  #wanted = new Set();
  #onArrival;
  /** The first refusal among the questions of the last drawing. */
  problem = null;

  constructor(onArrival) {
    this.#onArrival = onArrival;
  }

  /** Run `draw`, then drop the open questions that it no longer asks. */
  during(draw) {
    this.#wanted.clear();
    this.problem = null;
    draw();
    for (const [key, cancel] of this.#pending) {
      if (this.#wanted.has(key)) continue;
      cancel();
      this.#pending.delete(key);
    }
    for (const key of this.#known.keys()) {
      if (this.#known.size <= REMEMBERED) break;
      if (!this.#wanted.has(key)) this.#known.delete(key);
    }
  }

  /** `get` for a route of the JSON API. */
  ask(route, body, delay = 0) {
    return this.get(route + JSON.stringify(body), (signal) => request(`api/${route}`, body, signal), delay);
  }

  /** The answer under `key` if it is here. Otherwise `find(signal)` is called, after `delay` milliseconds. */
  get(key, find, delay) {
    this.#wanted.add(key);
    const outcome = this.#known.get(key);
    if (!outcome && !this.#pending.has(key)) this.#send(key, find, delay);
    this.problem ??= outcome?.problem ?? null;
    return outcome?.answer;
  }

  get waiting() {
    return this.#pending.size > 0;
  }

  forgetProblems() {
    for (const [key, outcome] of this.#known) if (outcome.problem) this.#known.delete(key);
  }

  #send(key, find, delay) {
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      const outcome = await find(controller.signal).then(
        (answer) => ({ answer }),
        (error) => ({ problem: error.message }),
      );
      if (controller.signal.aborted) return;
      this.#pending.delete(key);
      this.#known.set(key, outcome);
      this.#onArrival();
    }, delay);
    this.#pending.set(key, () => {
      clearTimeout(timer);
      controller.abort();
    });
  }
}
