// Sentences as nodes: the words that controls count, and the spans that changed.
//
// The server's offsets count code points, so text is cut as an array of them, never as a string.

import { element } from "./dom.js";

export const joinSpans = (spans, side = "output") => spans.map((span) => span[side]).join("");
export const isChanged = (span) => span.source !== span.output;
/** In a Word file's text these control characters stand at the joints between runs. */
export const visible = (text) => text.replace(/[\0-\x02]/g, "");
/** Typed or pasted text without what no document can hold. */
export const typeable = (text) => text.replaceAll("\0", "").toWellFormed();

/** The nodes of `text`, which begins `offset` into a sentence with the counted words `marks`. */
export function countedWords(catalogue, text, marks, offset = 0) {
  const characters = [...visible(text)];
  const nodes = [];
  let done = 0;
  for (const mark of marks) {
    const [start, end] = [mark.start - offset, mark.end - offset];
    if (start < done || end > characters.length) continue;
    const { name, tone } = catalogue.control(mark.control);
    const attributes = { class: "counted", "data-control": name, "data-tone": tone };
    nodes.push(characters.slice(done, start).join(""));
    nodes.push(element("span", attributes, characters.slice(start, end).join("")));
    done = end;
  }
  return [...nodes, characters.slice(done).join("")].filter((node) => node !== "");
}

/** A span's text as the white space that leads it, and the rest. */
export function splitLead(text) {
  const [, lead, rest] = visible(text).match(/^(\s*)(.*)$/s);
  return [lead, rest];
}

/** The nodes of one side of `spans`, "source" or "output", with the changes in the class `className`. */
export function markedChanges(spans, side, className) {
  return spans.flatMap((span) => {
    const [lead, rest] = splitLead(span[side]);
    return isChanged(span) && rest ? [lead, element("span", { class: className }, rest)] : [lead + rest];
  });
}

/** Light the words under `root` that `control` counts, and no others. */
export function lightWords(root, control) {
  const names = control ? [control.name, ...control.parts] : [];
  for (const word of root.querySelectorAll(".counted")) {
    word.classList.toggle("lit", names.includes(word.dataset.control));
  }
}
