// The console: one sentence on a display, and a fader for each control.

import { capitalize, element, fromTemplate, redraw, setDisabled, setText, setVariables } from "./dom.js";
import { Fader } from "./fader.js";
import { countedWords, lightWords } from "./prose.js";

const LOWEST_TOP = 6;
const HEADROOM = 2;
const NO_PARSER = "needs a parser";
const GETTING_A_PARSER =
  "The clause sliders need a parser. In a clone, run scripts/setup parse. With pip, run " +
  'pip install "fairseq-styleeq[parse]" and python -m spacy download en_core_web_sm. ' +
  "Then start the server again.";
const PARSER_LOADING = "the parser is loading";
const RESTING_HINT =
  "Move a slider and the sentence follows. It then holds its count until you put it back on auto.";

export class Equalizer {
  #faders = [];
  #hovered = null;
  #focused = null;
  #scale = { subject: null, top: LOWEST_TOP };
  #view = null;

  /**
   * `onHold(counts, gesture)` gets the counts to hold whenever they change. `onLight()` is called when another
   * control is pointed at, and `onStep(by)` asks for a neighbouring sentence.
   */
  constructor(root, catalogue, { onHold, onLight, onStep }) {
    this.root = root;
    this.catalogue = catalogue;
    this.onHold = onHold;
    this.onLight = onLight;
    root.append(fromTemplate("console-template"));
    this.#part("rack").append(...catalogue.groups.map((group, tone) => this.#bank(group, tone)));
    this.#part("release").addEventListener("click", () => onHold({}));
    this.#part("rack").addEventListener("pointerdown", () => holdHeight(root.previousElementSibling));
    this.#part("stepper").hidden = !onStep;
    this.#part("previous").addEventListener("click", () => onStep(-1));
    this.#part("next").addEventListener("click", () => onStep(1));
  }

  /** The control whose words are lit: the one under the pointer, or else the one with the focus. */
  get lit() {
    return (this.#hovered ?? this.#focused)?.control;
  }

  /**
   * Show `view`: `{subject, text, marks, counts, origins, tokens, held, unmet, remark, style, place, idle}`. The scale
   * stays put while `subject` does. With no `text`, the display shows the message `idle`.
   */
  show(view) {
    this.#view = view;
    const { text, marks = [], counts = {}, origins = {}, held = {}, unmet = [], style, idle } = view;
    const top = this.#top(view);
    const { hasParser } = this.catalogue;
    const parserObstacle = hasParser ? undefined : hasParser === false ? NO_PARSER : PARSER_LOADING;
    setText(
      this.#part("parser-note"),
      hasParser ? "" : hasParser === false ? "need a parser" : "loading the parser…",
    );
    for (const fader of this.#faders) {
      const { name, needs_parser } = fader.control;
      fader.show({
        count: counts[name],
        held: held[name],
        origin: origins[name],
        usual: usualRange(view, name),
        top,
        missed: name in held && unmet.includes(name),
        obstacle: (needs_parser && parserObstacle) || (text ? undefined : "no sentence"),
      });
    }
    const line = this.#part("line");
    redraw(line, [text, marks, idle], () => (text ? countedWords(this.catalogue, text, marks) : [idle]));
    line.classList.toggle("idle", !text);
    setText(this.#part("unmet"), this.#unmetText() || (view.remark ?? ""));
    setText(this.#part("parser-help"), hasParser === false ? GETTING_A_PARSER : "");
    this.#part("key-usual").hidden = Object.keys(style.usual).length === 0;
    setText(this.#part("key-usual"), `usual in ${style.title}, at this length`);
    this.#part("key-origin").hidden = !view.origins;
    setDisabled(this.#part("release"), Object.keys(held).length === 0, this.#faders.at(-1).slider);
    if (view.place) this.#showPlace(view.place);
    this.#drawCurve(top);
    this.#showLight();
  }

  #part(name) {
    return this.root.querySelector(`.${name}`);
  }

  #bank(group, tone) {
    const controls = this.catalogue.controls.filter((control) => control.group === group);
    const faders = controls.map((control) => this.#fader(control));
    const heading = element("h3", {}, group);
    if (controls.some((control) => control.needs_parser))
      heading.append(element("small", { class: "parser-note" }));
    const attributes = { class: "bank", role: "group", "aria-label": group, "data-tone": tone };
    const bank = element("div", attributes, heading, ...faders.map((fader) => fader.node));
    setVariables(bank, { faders: faders.length });
    this.#faders.push(...faders);
    return bank;
  }

  #fader(control) {
    const fader = new Fader(control, (count) => {
      const { [control.name]: _, ...others } = this.#view.held;
      if (count === null) this.onHold(others);
      else this.onHold({ ...others, [control.name]: count }, control.name);
    });
    const on = (event, act) =>
      fader.node.addEventListener(event, () => {
        act();
        this.#showLight();
        this.onLight();
      });
    on("pointerenter", () => (this.#hovered = fader));
    on("pointerleave", () => (this.#hovered = null));
    on("focusin", () => ([this.#focused, this.#hovered] = [fader, null]));
    on("focusout", () => (this.#focused = null));
    return fader;
  }

  /** The end of the scale that all faders share. Holding a count never moves it, so a drag is not disturbed. */
  #top(view) {
    const { subject, counts = {}, origins = {}, held = {} } = view;
    if (this.#scale.subject !== subject) this.#scale = { subject, top: LOWEST_TOP };
    const free = Object.keys(held).length === 0 ? counts : {};
    // A sentence's length is counted too, and has no fader.
    const most = (all) => Math.max(...this.#faders.map(({ control }) => all[control.name] ?? 0));
    const roomy = Math.max(most(origins), most(free)) + HEADROOM;
    this.#scale.top = Math.max(this.#scale.top, roomy, most(counts), most(held));
    return this.#scale.top;
  }

  #unmetText() {
    const { unmet = [], held = {}, counts } = this.#view;
    const misses = unmet
      .filter((name) => name in held)
      .map((name) => {
        const found = name in counts ? `stay at ${counts[name]}` : "stay as they are";
        return `${this.catalogue.control(name).description} ${found}, not ${held[name]}`;
      });
    return misses.length ? `No good way was found to say it like that, so ${misses.join("; ")}.` : "";
  }

  #showPlace({ index, total }) {
    const [previous, next] = [this.#part("previous"), this.#part("next")];
    setText(this.#part("place"), `${total ? index + 1 : 0} of ${total}`);
    setDisabled(previous, index <= 0, next);
    setDisabled(next, index >= total - 1, previous);
  }

  #showLight() {
    const fader = this.#hovered ?? this.#focused;
    for (const other of this.#faders) other.node.classList.toggle("lit", other === fader);
    lightWords(this.#part("line"), this.lit);
    setText(this.#part("hint"), fader ? this.#hint(fader) : RESTING_HINT);
  }

  #hint({ control, usualText }) {
    const name = capitalize(control.description);
    const usual = usualText ? `, usually ${usualText}` : "";
    return `${name}${usual}: ${control.words.join(" ") || control.example}`;
  }

  /** A smooth line through the caps, as on the face of a graphic equalizer. */
  #drawCurve(top) {
    const heights = this.#faders.map((fader) => 1 - fader.value / top);
    const steps = heights.slice(1).map((y, x) => `C${x + 1} ${heights[x]} ${x + 1} ${y} ${x + 1.5} ${y}`);
    const curve = this.#part("curve");
    curve.setAttribute("viewBox", `0 0 ${heights.length} 1`);
    curve.firstElementChild.setAttribute("d", `M0.5 ${heights[0]}${steps.join("")}`);
  }
}

/** Hold the height of `node` until the pointer lifts, or a growing text would move the dragged fader. */
function holdHeight(node) {
  const lifted = new AbortController();
  const release = () => {
    node.style.height = "";
    lifted.abort();
  };
  node.style.height = `${node.getBoundingClientRect().height}px`;
  for (const event of ["pointerup", "pointercancel"])
    addEventListener(event, release, { signal: lifted.signal });
}

/** The counts between which most of the style's sentences would lie, were they as long as this one. */
function usualRange({ style, tokens }, name) {
  return tokens ? style.usual[name]?.map((rate) => Math.round((rate * tokens) / 100)) : undefined;
}
