// Stepping through the changes, and accepting, rejecting or typing over each.

import { byId, plural, setText } from "./dom.js";
import { isChanged, joinSpans, typeable, visible } from "./prose.js";
import { withWording } from "./wordings.js";

const KEYS = { n: "next", p: "previous", a: "accept", r: "reject", t: "type" };
// White space, the marks of a quotation that follow a line break, and the joints of a Word file's runs.
const LEAD = /^(?:[\s\0-\x02]|(?<=\n[\s>]*)>)*/;

const isReviewable = (span) => isChanged(span) || Boolean(span.verdict);
const compare = (one, other) => one.index - other.index || one.place - other.place;

export const accepted = (span) =>
  isReviewable(span) ? withWording(span, span.verdict === "rejected" ? span.suggested : span.output) : span;
const rejected = (span) => (isReviewable(span) ? withWording(span, span.source) : span);

export class Review {
  /** The change in hand, as `{index, place}`: its sentence, and its span there. */
  cursor = null;
  #passage = null;
  #changes = [];

  /** `onGo(focus)` is called when the cursor has moved, and `onPick(spans)` gets the selected sentence's. */
  constructor({ onGo, onPick }) {
    this.onGo = onGo;
    this.onPick = onPick;
    const actions = {
      next: (how) => this.#step(1, how),
      previous: (how) => this.#step(-1, how),
      accept: (how) => this.#decide(accepted, how),
      reject: (how) => this.#decide(rejected, how),
      type: () => this.#startTyping(),
    };
    for (const [name, action] of Object.entries(actions))
      byId(`${name}-change`).addEventListener("click", () => action({}));
    byId("rewrite-leaf").addEventListener("keydown", (event) => {
      const action = actions[KEYS[event.key.toLowerCase()]];
      if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
      event.preventDefault();
      action({ focus: true, whole: event.shiftKey });
    });
    byId("typing").addEventListener("submit", (event) => {
      event.preventDefault();
      const before = joinSpans(this.#passage.sentences[this.cursor.index].spans.slice(0, this.cursor.place));
      this.#stopTyping();
      this.#decide((span) => withWording(span, typedOver(span, byId("typed").value, before)), {
        focus: true,
      });
    });
    byId("typing").addEventListener("reset", () => this.#stopTyping());
    byId("typing").addEventListener("keydown", ({ key }) => key === "Escape" && this.#stopTyping());
  }

  show(passage) {
    this.#passage = passage;
    this.#changes = passage.sentences.flatMap(({ spans, pending }, index) =>
      pending ? [] : spans.flatMap((span, place) => (isReviewable(span) ? [{ index, place, span }] : [])),
    );
    const position = this.#changes.findIndex((change) => this.cursor && !compare(change, this.cursor));
    if (position < 0 || this.cursor.index !== passage.selected) this.cursor = null;
    if (!this.cursor) this.#showTyping(false);

    const total = this.#changes.length;
    const decided = this.#changes.filter(({ span }) => span.verdict).length;
    const place = this.cursor ? `${position + 1} of ${total}` : plural(total, "change");
    setText(byId("review-note"), decided ? `${place}, ${decided} reviewed` : place);
    for (const name of ["next", "previous"]) byId(`${name}-change`).disabled = total === 0;
    for (const name of ["accept", "reject", "type"]) byId(`${name}-change`).disabled = !this.cursor;
  }

  /** With no change in hand, from the start of the selected sentence. At either end the cursor stays. */
  #step(by, { focus, from = this.cursor ?? { index: this.#passage.selected, place: -1 } }) {
    const isBeyond = (change) => by * compare(change, from) > 0;
    const change = this.#changes[by > 0 ? "find" : "findLast"](isBeyond);
    if (change) this.cursor = { index: change.index, place: change.place };
    if (this.cursor) this.onGo(focus);
  }

  /** `judged(span)` takes the place of the change in hand, or of each in the `whole` sentence. */
  #decide(judged, { focus, whole }) {
    const { sentences, selected: index, stale } = this.#passage;
    if (stale || !(this.cursor || (whole && sentences[index]?.pending === false))) return;
    const from = { index, place: whole ? Infinity : this.cursor.place };
    this.onPick(
      sentences[index].spans.map((span, place) => (whole || place === from.place ? judged(span) : span)),
    );
    this.#step(1, { focus, from });
  }

  #startTyping() {
    if (!this.cursor) return;
    const field = byId("typed");
    field.value = visible(this.#passage.sentences[this.cursor.index].spans[this.cursor.place].output)
      .replace(/\s*\n[\s>]*/g, " ")
      .trim();
    this.#showTyping(true);
    field.focus();
    field.select();
  }

  #stopTyping() {
    this.#showTyping(false);
    this.onGo(true);
  }

  #showTyping(isTyping) {
    byId("typing").hidden = !isTyping;
    byId("verdicts").hidden = isTyping;
  }
}

/** The output of `span` with the words `typed`, spaced to follow the text `before`. No joint is lost. */
function typedOver(span, typed, before) {
  const words = typeable(typed.replace(/[\p{Cc}\ufffe\uffff]/gu, " ")).trim();
  const model = visible(span.output).trim() ? span.output : span.source;
  const [lead] = model.match(LEAD);
  const rest = model.slice(lead.length);
  const joints = rest.replace(/[^\0-\x02]/g, "");
  const hugs = /^(?:$|[,;:.!?…)\]”])/.test(words);
  const needsSpace =
    !hugs && !/\s/.test(lead) && /[\p{L}\p{N},;:]$/u.test(visible(before)) && /^\p{L}/u.test(words);
  const spacing = hugs && !lead.includes("\n") ? lead.replaceAll(" ", "") : lead + " ".repeat(needsSpace);
  return spacing + words + joints + (words && visible(rest).match(/ *$/)[0]);
}
