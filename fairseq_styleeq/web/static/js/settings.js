// The form above the passage: what is asked of every sentence.

import { styleShelves, UNSTYLED } from "./catalogue.js";
import { byId, setText } from "./dom.js";

// A number is typed a digit at a time, and "2" on the way to "25" would split every sentence.
const FEWEST_WORDS = 5;

export class Settings {
  #form = byId("settings");

  /** `onChange(changes, gesture)` gets the parts of the state that the writer sets. */
  constructor(catalogue, onChange) {
    this.catalogue = catalogue;
    byId("styles").append(...styleShelves([UNSTYLED, ...catalogue.styles]));
    this.#form.elements.words.min = FEWEST_WORDS;
    this.#form.addEventListener("input", ({ target }) => {
      const isRun = ["strength", "words"].includes(target.name);
      onChange(this.#changes(target), isRun ? target.name : null);
    });
  }

  #changes({ name, value, valueAsNumber }) {
    const { words, passive } = this.#form.elements;
    if (name === "keep") return { keep: new FormData(this.#form).getAll("keep") };
    if (name === "strength") return { strength: valueAsNumber };
    if (name !== "words" && name !== "passive") return { [name]: value || null };
    const limits = {};
    if (words.value && words.validity.valid) limits.words = words.valueAsNumber;
    if (passive.checked) limits.passive = 0;
    return { limits };
  }

  show(state) {
    const { to, mode, strength, keep, limits, narrator } = this.catalogue.options(state);
    const style = this.catalogue.style(to);
    const fields = this.#form.elements;
    for (const [name, value] of Object.entries({ to, mode, narrator })) {
      for (const radio of fields[name]) radio.checked = radio.value === (value ?? "");
    }
    for (const radio of fields.mode) radio.disabled = !style.modes.includes(radio.value);
    for (const box of fields.keep) box.checked = keep.includes(box.value);
    const level = strength ?? style.strengths[mode] ?? 0;
    fields.strength.value = level;
    fields.strength.disabled = !to;
    setText(byId("strength-value"), to ? `${Math.round(100 * level)}%` : "");
    if (document.activeElement !== fields.words) fields.words.value = limits.words ?? "";
    fields.passive.checked = "passive" in limits;
  }
}
