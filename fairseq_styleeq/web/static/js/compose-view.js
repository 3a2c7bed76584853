// The second view: a sentence made from a few content words and the sliders.

import { styleShelves } from "./catalogue.js";
import { byId, redraw } from "./dom.js";
import { Equalizer } from "./equalizer.js";
import { CONTENTS } from "./examples.js";
import { countedWords, lightWords, typeable } from "./prose.js";
import { copy } from "./sharing.js";

const TYPING_MS = 200;
const SETTLE_MS = 180;
const INITIAL = { words: CONTENTS[0], to: null, held: {} };

export class ComposeView {
  #state;
  #delay = 0;
  #record = null;
  #parsed = {};

  /** `refresh()` has the page drawn again. */
  constructor(catalogue, answers, store, refresh) {
    this.styles = catalogue.styles.filter((style) => style.composes);
    this.catalogue = catalogue;
    this.answers = answers;
    const stored = store.read("compose", (state) => {
      this.#state = { ...INITIAL, ...state };
      refresh();
    });
    this.#state = { ...INITIAL, ...stored };
    const update = (changes, delay = 0) => {
      this.#state = { ...this.#state, ...changes };
      this.#delay = delay;
      store.write("compose", this.#state);
      refresh();
    };
    this.equalizer = new Equalizer(byId("compose-equalizer"), catalogue, {
      onHold: (held) => update({ held }),
      onLight: () => lightWords(byId("composed"), this.equalizer.lit),
    });
    byId("compose-styles").append(...styleShelves(this.styles));
    byId("compose-settings").addEventListener("input", ({ target }) => update({ to: target.value }));
    byId("content").addEventListener("input", ({ target }) =>
      update({ words: typeable(target.value) }, TYPING_MS),
    );
    byId("other-words").addEventListener("click", () => {
      update({ words: CONTENTS[(CONTENTS.indexOf(this.#state.words) + 1) % CONTENTS.length], held: {} });
    });
    byId("copy-composed").addEventListener("click", () => copy(this.#record.output, "the sentence"));
  }

  /** Go back to what a first visit shows. */
  reset() {
    this.#state = INITIAL;
  }

  draw() {
    const { words, to, held } = this.#state;
    const style = this.styles.find(({ name }) => name === to) ?? this.styles[0];
    for (const radio of byId("compose-styles").querySelectorAll("input"))
      radio.checked = radio.value === style.name;
    if (byId("content").value !== words) byId("content").value = words;
    const content = words.split(/(?:,?\s|,(?!\d))+/).filter(Boolean);
    const body = { content, counts: held, style: style.name };
    const fresh = content.length ? this.answers.ask("compose", body, this.#delay) : null;
    if (fresh !== undefined || this.answers.problem) this.#record = fresh;
    const { output = "", counts, unmet, after } = this.#record ?? {};

    const node = byId("composed");
    redraw(node, output, () => countedWords(this.catalogue, output, after?.marks ?? []));
    node.setAttribute("aria-busy", fresh === undefined && !this.answers.problem);
    byId("copy-composed").disabled = !fresh;
    this.equalizer.show({
      subject: content.join(" "),
      text: output,
      marks: after?.marks,
      tokens: after?.tokens,
      counts: { ...this.#parse(output), ...counts },
      held,
      unmet: fresh ? unmet : [],
      style,
      idle: "Give a few content words, and the sliders will shape the sentence.",
    });
    lightWords(node, this.equalizer.lit);
  }

  #parse(text) {
    if (!text || !this.catalogue.hasParser) return {};
    const answer = this.answers.ask("controls", { text, lines: true, parse: true }, SETTLE_MS);
    return (this.#parsed = answer?.sentences[0].counts ?? this.#parsed);
  }
}
