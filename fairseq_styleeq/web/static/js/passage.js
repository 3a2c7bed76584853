// Works out what the rewrite view shows from its state and the answers so far. It touches no node.
//
// The state has the settings, the `text`, the `file` that is open in its place, and the `handwork` on each.

import { attach, indexAt, pickedSpans } from "./handwork.js";
import { Manuscript } from "./manuscript.js";
import { joinSpans, visible } from "./prose.js";
import { orderFor, Rewrites } from "./rewrites.js";

const ALTERNATIVES = 5;
// What a slider does not need waits until the hand has stopped, to leave the server free.
const SETTLE_MS = 180;
const NOTHING = { sentences: [], gaps: [""], shownGaps: [""], selected: 0, missing: 0 };

export const documentOf = (state) => state.file?.id ?? "text";

export class Passage {
  #last = NOTHING;
  #orders = [];
  #records = new Map();
  #parses = new Map();

  constructor(catalogue, answers, store) {
    this.catalogue = catalogue;
    this.answers = answers;
    this.manuscript = new Manuscript(answers, store);
    this.rewrites = new Rewrites(answers);
  }

  /**
   * The manuscript with each sentence's rewrite, and how many are `missing`. The one in hand is
   * `selected`, or at the `caret`. Until the text of `state` is split, they are the last known, and `stale`.
   */
  read(state, { selected, caret, stopped, delay }) {
    const manuscript = this.manuscript.read(state, delay);
    if (!manuscript) {
      if (!stopped) this.rewrites.fill(this.#orders, this.#orders[this.#last.selected]);
      return { ...this.#last, stale: true };
    }
    const options = this.catalogue.options(state);
    const optionsKey = JSON.stringify(options);
    const entries = attach(state.handwork[documentOf(state)] ?? [], manuscript.sentences);
    const orders = manuscript.sentences.map((sentence, index) => {
      const counts = entries.get(index)?.counts ?? {};
      const isLocked = Object.keys(counts).length > 0;
      return isLocked ? orderFor(sentence, { ...options, counts }) : orderFor(sentence, options, optionsKey);
    });
    const wanted = caret === null ? selected : indexAt(manuscript.sentences, caret);
    selected = Math.max(0, Math.min(wanted, orders.length - 1));
    if (orders.length > 0) this.rewrites.alone(orders[selected]);
    this.#orders = orders;
    this.rewrites.fill(stopped ? [] : orders, orders[selected]);

    // What will not be rewritten must not go on showing the rewrite of other settings.
    const earlier = (index) => !this.answers.problem && (!stopped || index === selected);
    const voice = [options.to, options.mode, options.narrator].join();
    const sentences = orders.map((order, index) =>
      this.#sentence(order, entries.get(index), voice, earlier(index)),
    );
    this.#records = new Map(sentences.map(({ key, record }) => [key, record]));
    if (orders.length > 0) sentences[selected] = this.#inspected(sentences[selected], orders[selected]);
    const missing = sentences.filter(({ pending }) => pending).length;
    return (this.#last = { ...manuscript, sentences, selected, options, voice, missing, stale: false });
  }

  #sentence(order, entry, voice, showsEarlier) {
    const { sentence } = order;
    const fresh = this.rewrites.known(order);
    const record = fresh ?? (showsEarlier ? this.#records.get(sentence.key) : undefined);
    const picked = pickedSpans(entry?.picks[voice], sentence);
    const spans = picked ?? record?.spans ?? sentence.untouched;
    const output = joinSpans(spans);
    const asWritten = output === record?.replacement;
    const counted = picked && !asWritten ? this.#count(output, false) : undefined;
    const after = asWritten ? record.after : (counted ?? (record && { ...record.after, marks: [] }));
    const held = entry?.counts ?? {};
    const misses = (name) => counted && name in counted.counts && counted.counts[name] !== held[name];
    return {
      ...sentence,
      entry,
      record,
      spans,
      output,
      held,
      asWritten,
      picked: Boolean(picked),
      pending: !fresh && !picked,
      before: record?.before,
      after,
      unmet: !fresh ? [] : asWritten ? record.unmet : Object.keys(held).filter(misses),
      stayed: fresh && asWritten ? record.stayed : null,
    };
  }

  /** `sentence` with what only the one in hand needs: its parse counts and its alternatives. */
  #inspected(sentence, order) {
    const { key, source, output, record, asWritten, picked, before, after } = sentence;
    const more = orderFor(order.sentence, { ...order.options, n_best: ALTERNATIVES });
    const several = this.rewrites.known(order) && this.rewrites.alone(more, SETTLE_MS);
    const richer = !picked && several?.replacement === output;
    return {
      ...sentence,
      spans: richer ? several.spans : sentence.spans,
      candidates: several && [record.spans, several.spans, ...several.alternative_spans],
      counts: {
        ...(record && this.#parse("output", key, asWritten ? record.output : output)),
        ...after?.counts,
        ...(asWritten && record.counts),
      },
      origins: { ...(record && this.#parse("source", key, source)), ...before?.counts },
    };
  }

  /** Line breaks, with the marks of a quotation after them, become as many spaces. */
  #count(raw, parse) {
    const text = visible(raw).replace(/[\r\n][\s>]*|\s/g, (space) => " ".repeat(space.length));
    const answer = this.answers.ask("controls", { text, lines: true, parse }, parse ? SETTLE_MS : 0);
    return answer?.sentences[0] && { ...answer.sentences[0], marks: answer.marks };
  }

  /** The parse counts of `text`. The previous ones stand in meanwhile, so that the faders do not drop. */
  #parse(side, key, text) {
    if (!this.catalogue.hasParser) return {};
    const counts = this.#count(text, true)?.counts;
    if (counts) this.#parses.set(side, { key, counts });
    return this.#parses.get(side)?.key === key ? this.#parses.get(side).counts : {};
  }
}

/** The whole rewrite as its file has it. */
export function rawText({ sentences, gaps }) {
  return gaps.map((gap, index) => gap + (sentences[index]?.output ?? "")).join("");
}

/** The whole rewrite as the page shows it. */
export function shownText(passage) {
  return passage.docx ? visible(rawText({ ...passage, gaps: passage.shownGaps })) : rawText(passage);
}
