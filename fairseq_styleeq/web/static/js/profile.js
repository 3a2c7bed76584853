// The chart of the passage's counts, before and after, against the target style's. It is also a table.

import { capitalize, element, setText, setVariables } from "./dom.js";

const MARKS = ["range", "mean", "move", "before", "after"];

export class ProfileChart {
  #rows = new Map();
  #styleHeading = element("th", { scope: "col" });

  constructor(root, catalogue) {
    for (const control of catalogue.controls.filter((control) => !control.needs_parser)) {
      const plot = element("div", { class: "plot" }, ...MARKS.map((mark) => element("i", { class: mark })));
      const figures = [element("td"), element("td"), element("td")];
      const heading = element("th", { scope: "row" }, rowLabel(control));
      const cell = element("td", { class: "plot-cell" }, plot);
      const node = element("tr", { "data-control": control.name }, heading, cell, ...figures);
      this.#rows.set(control.name, { node, plot, figures });
    }
    const column = (title) => element("th", { scope: "col" }, title);
    const unseen = (title) => column(element("span", { class: "unseen" }, title));
    const head = [unseen("Control"), unseen("Chart"), column("Before"), column("After"), this.#styleHeading];
    const key = (mark, text) => element("span", {}, element("i", { class: mark }), text);
    root.append(
      element(
        "table",
        { "aria-labelledby": "profile-title" },
        element("thead", {}, element("tr", {}, ...head)),
        element("tbody", {}, ...[...this.#rows.values()].map((row) => row.node)),
      ),
      element(
        "p",
        { class: "legend-row note", "aria-hidden": true },
        key("before", "before"),
        key("after", "after"),
        key("mean", "the style’s mean"),
        key("range", "8 in 10 of its sentences"),
      ),
    );
  }

  show(sentences, style) {
    setText(this.#styleHeading, style.title);
    const counted = sentences.filter(({ before, after }) => before && after);
    const values = [...this.#rows.keys()].map((name) => {
      const [low, high] = style.usual[name] ?? [];
      const [before, after] = ["before", "after"].map((side) => rate(counted, side, name));
      return { before, after, mean: style.rates[name], low, high };
    });
    const end = Math.max(1, ...values.flatMap(Object.values).filter(Number.isFinite));
    [...this.#rows.values()].forEach(({ plot, figures }, index) => {
      const { before, after, mean } = values[index];
      const places = Object.entries(values[index]).map(([name, value]) => [name, (value ?? 0) / end]);
      setVariables(plot, Object.fromEntries(places));
      for (const mark of plot.querySelectorAll(".before, .after")) mark.hidden = before === undefined;
      for (const mark of plot.querySelectorAll(".mean, .range")) mark.hidden = mean === undefined;
      [before, after, mean].forEach((value, column) => setText(figures[column], value?.toFixed(1) ?? "–"));
      figures[1].classList.toggle("moved", Math.abs(after - before) >= 0.5);
    });
  }
}

/** A control's count per 100 tokens over one side of all `sentences`. */
function rate(sentences, side, name) {
  const total = (pick) => sentences.reduce((sum, sentence) => sum + pick(sentence[side]), 0);
  const tokens = total((reading) => reading.tokens);
  return tokens ? (100 * total((reading) => reading.counts[name])) / tokens : undefined;
}

function rowLabel({ name, label, description }) {
  if (name === "third_neutral") return "Neutral pronouns";
  return name === "punctuation" || label.includes("person") ? label : capitalize(description);
}
