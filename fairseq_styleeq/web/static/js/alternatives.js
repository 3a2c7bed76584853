// The list of whole-sentence alternatives for the selected sentence.

import { byId, element, redraw, setText } from "./dom.js";
import { joinSpans, markedChanges } from "./prose.js";

/** List the candidates of `sentence`, and the source after them. `onChoose` is given the spans of one. */
export function showAlternatives(sentence, index, failed, onChoose) {
  const list = byId("alternatives");
  setText(byId("alternatives-note"), sentence ? `sentence ${index + 1}` : "");
  if (!sentence?.candidates) {
    const note = !sentence ? "There is no sentence yet." : failed ? "None could be fetched." : "Looking…";
    redraw(list, note, () => [element("p", { class: "note" }, note)]);
    return;
  }
  const { raw: source, untouched: original } = sentence;
  const candidates = new Map([...sentence.candidates, original].map((spans) => [joinSpans(spans), spans]));
  redraw(list, [sentence.key, [...candidates]], () =>
    [...candidates].map(([text, spans]) => {
      const words = element("span", {}, ...markedChanges(spans, "output", "change"));
      if (text === source) words.append(element("small", {}, " the original"));
      const button = element("button", { type: "button", value: text }, words);
      button.addEventListener("click", () => onChoose(spans));
      return button;
    }),
  );
  for (const button of list.children) button.setAttribute("aria-pressed", button.value === sentence.output);
}
