// Each sentence's rewrite, filed under the sentence and its options, so that none is asked for twice.
//
// An order is `{sentence, options, key}`. Orders whose `options` are the same object can share a batch.

import { request } from "./answers.js";

// The first batch is small, so that the top of a chapter comes soon. The rewriter is faster in large ones.
const FIRST_BATCH = 6;
const BATCH = 24;
// The sentence in hand gets a start on the others, and dragging the strength sends no batch.
const HEAD_START_MS = 100;
const REMEMBERED = 50_000;

export const orderFor = (sentence, options, optionsKey = JSON.stringify(options)) => ({
  sentence,
  options,
  key: sentence.key + optionsKey,
});

export class Rewrites {
  #records = new Map();
  #batch = [];

  constructor(answers) {
    this.answers = answers;
  }

  known({ key }) {
    return this.#records.get(key);
  }

  /** The record for `order`, which is sent by itself if it is not known. */
  alone(order, delay = 0) {
    if (!this.known(order)) this.#send([order], delay);
    return this.known(order);
  }

  /** Keep one batch of `orders` under way, from the top, until all are known. The one `inHand` goes alone. */
  fill(orders, inHand) {
    const next = (size) => {
      const missing = orders.filter((order) => order.key !== inHand.key && !this.known(order));
      const alike = missing.filter(({ options }) => options === missing[0].options);
      return [...Map.groupBy(alike, ({ key }) => key).values()].slice(0, size).map(([first]) => first);
    };
    const wanted = new Set(orders.map(({ key }) => key));
    const goesOn = this.#batch.length > 0 && this.#batch.every(({ key }) => wanted.has(key));
    if (!goesOn) this.#batch = next(FIRST_BATCH);
    let delay = goesOn ? 0 : HEAD_START_MS;
    while (this.#batch.length > 0 && this.#send(this.#batch, delay)) [this.#batch, delay] = [next(BATCH), 0];
  }

  /** Whether the records of `orders` are here. */
  #send(orders, delay) {
    const ask = (signal) => {
      const paragraphs = Map.groupBy(orders, ({ sentence }) => sentence.paragraph);
      const excerpts = [...paragraphs].map(([{ context }, own]) => ({
        context,
        numbers: own.map(({ sentence }) => sentence.number),
      }));
      const body = { ...orders[0].options, choices: true, excerpts };
      const sent = [...paragraphs.values()].flat();
      return request("page/sentences", body, signal).then((records) =>
        records.map((record, place) => [sent[place].key, record]),
      );
    };
    const records = this.answers.get(orders.map(({ key }) => key).join(), ask, delay);
    for (const [key, record] of records ?? []) if (!this.#records.has(key)) this.#records.set(key, record);
    for (const key of this.#records.keys()) {
      if (this.#records.size <= REMEMBERED) break;
      this.#records.delete(key);
    }
    return Boolean(records);
  }
}
