// The menu of other wordings that opens under a changed word.

import { byId, element, redraw } from "./dom.js";
import { joinSpans, visible } from "./prose.js";

const MARGIN = 8;
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

export class WordingsMenu {
  #menu = byId("wordings");
  #anchor = null;
  /** Which word the menu is open for, as its opener named it, or null. */
  target = null;

  /** `onChoose(target, wording)` is called when an entry is chosen. */
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.#menu.addEventListener("beforetoggle", ({ newState }) => {
      if (newState !== "closed") return;
      this.target = null;
      this.#anchor?.removeAttribute("aria-expanded");
    });
    this.#menu.addEventListener("keydown", (event) => {
      const entries = [...this.#menu.children];
      if (event.key === "Escape" || event.key === "Tab") this.close();
      else if (event.key in STEPS) {
        entries.at((entries.indexOf(event.target) + STEPS[event.key]) % entries.length).focus();
      } else return;
      event.preventDefault();
    });
  }

  close() {
    if (this.#menu.contains(document.activeElement)) this.#anchor.focus();
    this.#menu.togglePopover(false);
    this.target = null;
  }

  /** Show the wordings of `spans[place]` under `anchor`. More may come later, and this is then called again. */
  show(anchor, spans, place) {
    const span = spans[place];
    const focused = this.#menu.contains(document.activeElement) ? document.activeElement.value : span.output;
    const others = new Set([span.suggested ?? span.output, ...span.wordings]);
    others.delete(span.source);
    const wordings = [...others, span.source];
    // A mark is hard to read without the word before it.
    const startsWithMark = wordings.some((wording) => /^[,;:.—–-]/.test(wording));
    const context = startsWithMark
      ? visible(joinSpans(spans.slice(0, place)))
          .split(/\s/)
          .at(-1)
      : "";
    redraw(this.#menu, [span, context], () => wordings.map((wording) => this.#entry(wording, span, context)));
    this.#menu.setAttribute("aria-label", `Wordings for “${visible(span.source || span.output).trim()}”`);
    this.#menu.togglePopover(true);
    this.#anchor = anchor;
    anchor.setAttribute("aria-expanded", true);

    const { left, bottom } = [...anchor.getClientRects()].at(-1);
    const room = document.documentElement.clientWidth - this.#menu.offsetWidth - MARGIN;
    this.#menu.style.left = `${scrollX + Math.max(MARGIN, Math.min(left - 2 * MARGIN, room))}px`;
    this.#menu.style.top = `${scrollY + bottom + MARGIN}px`;
    [...this.#menu.children].find((entry) => entry.value === focused)?.focus();
  }

  #entry(wording, span, context) {
    const original = wording === span.source;
    const attributes = {
      type: "button",
      role: "menuitemradio",
      class: original ? "original" : null,
      "aria-checked": wording === span.output,
      tabindex: -1,
      value: wording,
    };
    const words = context
      ? element("span", {}, element("span", { class: "context" }, context), visible(wording))
      : visible(wording).trim() || element("i", {}, "nothing");
    const entry = element("button", attributes, words);
    if (original) entry.append(" ", element("small", {}, "keep the original"));
    entry.addEventListener("click", () => {
      const { target } = this;
      this.close();
      this.onChoose(target, wording);
    });
    return entry;
  }
}

/** `span` with `wording` in place of its output. The model's own wording stays on its menu. */
export function withWording(span, wording) {
  const suggested = span.suggested ?? span.output;
  const wordings = [...new Set([suggested, ...span.wordings, wording])];
  const verdict = wording === span.source ? "rejected" : "accepted";
  return { ...span, suggested, output: wording, wordings, verdict };
}
