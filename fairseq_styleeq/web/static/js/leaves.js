// The two facing leaves: the marks under the source, and the rewrite with its sentences and changed words.

import { Blocks } from "./blocks.js";
import { byId, element, redraw, setAttributes } from "./dom.js";
import { indexAt } from "./handwork.js";
import { countedWords, isChanged, markedChanges, splitLead, visible } from "./prose.js";
import { remarkOn } from "./remarks.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Leaves {
  #mirror = byId("mirror");
  #output = byId("output");
  // The last line break keeps the mirror as tall as a text area that ends in one.
  #mirrorBlocks = new Blocks(this.#mirror, "\n");
  #outputBlocks = new Blocks(this.#output);
  #passage = null;

  /** `onSelect(index)` is given a sentence, and `onWord({index, place}, opens)` one of its changed spans. */
  constructor(catalogue, { onSelect, onWord }) {
    this.catalogue = catalogue;
    const activate = ({ target }) => {
      const sentence = target.closest(".sentence");
      const change = target.closest(".change");
      if (!sentence) return;
      onSelect(Number(sentence.dataset.index));
      if (change) onWord(placeOf(change, sentence), true);
    };
    this.#output.addEventListener("keyup", ({ key, target }) => {
      if (key === "Tab" && target.matches(".change")) onWord(placeOf(target, target.parentElement), false);
    });
    this.#mirror.addEventListener("click", ({ target }) => {
      const sentence = target.closest(".sentence");
      if (sentence) onSelect(Number(sentence.dataset.index));
    });
    this.#output.addEventListener("click", activate);
    this.#output.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") activate(event);
      else if (event.key in STEPS && event.target.matches(".sentence, .change")) {
        onSelect(Number(event.target.closest(".sentence").dataset.index) + STEPS[event.key]);
        this.selected?.focus();
      } else return;
      event.preventDefault();
    });

    const source = byId("source");
    source.addEventListener("click", () => {
      if (!this.#passage.stale) onSelect(indexAt(this.#passage.sentences, source.selectionStart));
    });
  }

  /** The selected sentence of the rewrite. */
  get selected() {
    return this.#output.querySelector("[aria-current]");
  }

  word(index, place) {
    return this.#output.querySelector(`[data-index="${index}"] [data-place="${place}"]`);
  }

  /** Scroll each leaf, but not the page, to the selected sentence. */
  reveal() {
    for (const pane of [this.#mirror.parentElement, this.#output])
      scrollTo(pane, pane.querySelector("[aria-current]"));
  }

  revealChange({ index, place }, focus) {
    const word = this.word(index, place);
    scrollTo(this.#output, word);
    if (focus) word?.focus();
  }

  /** `cursor` is the change in hand. A `file` is shown in the mirror itself, and cannot be typed in. */
  show({ text, file }, passage, cursor) {
    this.#passage = passage;
    const { sentences, shownGaps, selected, stale } = passage;
    const focused = this.#output.contains(document.activeElement) ? document.activeElement : null;

    this.#outputBlocks.show(shownGaps, sentences).forEach((node, index) => {
      const { spans, after, pending } = sentences[index];
      const [current, remark] = [index === selected, remarkOn(sentences[index])];
      const marks = (current && after?.marks) || null;
      if (!isNew(node, [index, spans, marks, current, pending, remark])) return;
      setAttributes(node, {
        class: `sentence${pending ? " pending" : ""}${remark ? " stayed" : ""}`,
        "data-index": index,
        role: "group",
        title: remark || null,
        "aria-label": `Sentence ${index + 1}`,
        "aria-describedby": current ? "output-help" : null,
        "aria-current": current || null,
        tabindex: current ? 0 : -1,
      });
      const look = spans.map((span) => [span.source, span.output, span.wordings.length > 0, span.verdict]);
      redraw(node, [look, marks, current], () => this.#outputNodes(spans, marks ?? [], current));
    });
    this.#output.querySelector(".in-hand")?.classList.remove("in-hand");
    if (cursor) this.word(cursor.index, cursor.place)?.classList.add("in-hand");
    if (focused && !focused.isConnected)
      (this.word(selected, focused.dataset.place) ?? this.selected)?.focus();

    const source = byId("source");
    if (source.value !== text) source.value = text;
    source.hidden = Boolean(file);
    this.#mirror.classList.toggle("file", Boolean(file));
    this.#mirror.ariaHidden = !file;
    if (stale) return this.#mirrorBlocks.showUnsplit(file ? "" : text);
    this.#mirrorBlocks.show(shownGaps, sentences).forEach((node, index) => {
      const { spans } = sentences[index];
      if (!isNew(node, [index, spans, index === selected])) return;
      setAttributes(node, { "data-index": index, "aria-current": index === selected || null });
      redraw(node, spans, () => markedChanges(spans, "source", "was"));
    });
  }

  #outputNodes(spans, marks, current) {
    let offset = 0;
    return spans.flatMap((span, place) => {
      const [lead, rest] = splitLead(span.output);
      const words = countedWords(this.catalogue, rest, marks, offset + lead.length);
      offset += [...visible(span.output)].length;
      if (!isChanged(span) && span.wordings.length === 0) return [lead, ...words];
      const attributes = {
        class: isChanged(span) ? "change" : "change kept",
        "data-verdict": span.verdict,
        role: "button",
        tabindex: current ? 0 : -1,
        "aria-haspopup": "menu",
        "aria-label": [describe(span), span.verdict].filter(Boolean).join(", "),
        "data-place": place,
      };
      return [lead, element("span", attributes, ...words)];
    });
  }
}

const placeOf = (change, sentence) => ({
  index: Number(sentence.dataset.index),
  place: Number(change.dataset.place),
});

const shownFrom = new WeakMap();

/** Whether `node` was last shown from other `parts`. In a chapter, nearly every sentence is as it was. */
function isNew(node, parts) {
  const last = shownFrom.get(node);
  shownFrom.set(node, parts);
  return !last || parts.some((part, index) => part !== last[index]);
}

function scrollTo(pane, node) {
  const box = node?.getBoundingClientRect();
  const { top, bottom, height } = pane.getBoundingClientRect();
  if (box && (box.top < top || box.bottom > bottom)) pane.scrollTop += box.top - top - height / 4;
}

function describe(span) {
  const [source, output] = [span.source, span.output].map((text) => visible(text).trim());
  if (!isChanged(span)) return output || "nothing added";
  if (!source) return `${output} (added)`;
  return output ? `${output} (was: ${source})` : `${source} (left out)`;
}
