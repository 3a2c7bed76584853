// The styles and controls that the server knows, with the names that the page gives them.

import { capitalize, element } from "./dom.js";

// Under a group's heading a fader needs less than its whole description, which any other control gets.
const SHORT_LABELS = {
  third_neutral: "neutral",
  third_female: "female",
  third_male: "male",
  first_person: "first-person",
  second_person: "second-person",
  third_person: "all third-person",
  simple_preposition: "simple",
  position_preposition: "position",
  punctuation: "punctuation",
};
// Elsewhere the first words of a list make a good example. These lists are in alphabetical order.
const EXAMPLES = {
  simple_preposition: "of to with",
  position_preposition: "in on upon",
  first_person: "I me we",
};
const STYLE_TITLES = { scifi: "Sci-fi" };

/** In place of a style, for edits that leave the style alone. */
export const UNSTYLED = {
  name: "",
  title: "None",
  description: "Leave the style alone, and make only the edits that are asked for",
  modes: [],
  strengths: {},
  rates: {},
  usual: {},
};

export class Catalogue {
  /** Whether parse counts can be had; undefined until the server has tried to load its parser. */
  hasParser;

  constructor({ styles, controls }) {
    this.styles = styles.map((style) => ({ ...style, title: styleTitle(style) }));
    this.groups = [...new Set(controls.map((control) => control.group))];
    this.controls = this.groups.flatMap((group, tone) =>
      controls
        .filter((control) => control.group === group)
        .map((control) => ({
          ...control,
          tone,
          example: EXAMPLES[control.name] ?? control.example,
          label: capitalize(SHORT_LABELS[control.name] ?? control.description),
        })),
    );
  }

  style(name) {
    return this.styles.find((style) => style.name === name) ?? UNSTYLED;
  }

  /** What the settings in `state` ask of the server. A mode that the style lacks gives way to its default. */
  options({ to, mode, strength, keep, limits, narrator }) {
    const { name, modes } = this.style(to);
    const styled = { to: name, mode: modes.includes(mode) ? mode : modes[0], strength };
    return { ...(name && styled), keep, limits, narrator };
  }

  control(name) {
    return this.controls.find((control) => control.name === name);
  }
}

const isVersion = (style) => !style.composes && style.modes.includes("free");

function styleTitle(style) {
  if (Object.hasOwn(STYLE_TITLES, style.name)) return STYLE_TITLES[style.name];
  return isVersion(style) && style.name.length <= 4 ? style.name.toUpperCase() : capitalize(style.name);
}

/** Radio buttons called `to`, with the literary styles on one shelf and the Bible versions on another. */
export function styleShelves(styles) {
  const pill = (style) =>
    element(
      "label",
      { title: style.description, class: isVersion(style) ? "initials" : null },
      element("input", { type: "radio", name: "to", value: style.name }),
      element("span", {}, style.title),
    );
  return [styles.filter((style) => !isVersion(style)), styles.filter(isVersion)]
    .filter((shelf) => shelf.length > 0)
    .map((shelf) => element("div", { class: "pills" }, ...shelf.map(pill)));
}
