// What the writer has done to sentences, and how it stays with them while the source is edited.
//
// An entry is `{start, end, source, counts, picks}`. `start` and `end` follow its sentence through the text,
// so twins are told apart. They are null once the sentence is cut out; its `source` then finds it again.
// `counts` are its locked sliders, and `picks` has `{source, spans}` for each voice in which it was reviewed.

import { isChanged, joinSpans } from "./prose.js";

/** The entry of each of `sentences` that has one, by the sentence's index. */
export function attach(entries, sentences) {
  const found = new Map();
  for (const entry of entries.filter(({ start }) => start !== null)) {
    const index = indexAt(sentences, (entry.start + entry.end) / 2);
    if (!found.has(index) || entry.source === sentences[index]?.source) found.set(index, entry);
  }
  const strays = Map.groupBy(
    entries.filter(({ start }) => start === null),
    ({ source }) => source,
  );
  sentences.forEach(({ source }, index) => {
    if (!found.has(index) && strays.get(source)?.length) found.set(index, strays.get(source).shift());
  });
  return found;
}

/** The first sentence that reaches `offset`. */
export function indexAt(sentences, offset) {
  let [low, high] = [0, sentences.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sentences[middle].end < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `entries` with `changes` made to that of `sentence`. */
export function withEntry(entries, { entry, start, end, source }, changes) {
  const changed = { counts: {}, picks: {}, ...entry, start, end, source, ...changes };
  return [...entries.filter((other) => other !== entry), changed];
}

/** How `before` became `after`: `length` characters replaced those `from` one offset `to` another. */
export function findSplice(before, after, caret) {
  const shorter = Math.min(before.length, after.length);
  const latest = Math.min(shorter, caret - (after.length - shorter));
  let [from, kept] = [0, 0];
  while (from < latest && before[from] === after[from]) from++;
  while (from + kept < shorter && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, length: after.length - kept - from };
}

/** `entries` at their places in the text after a splice. */
export function spliced(entries, { from, to, length }) {
  const moved = (offset) => offset + length - (to - from);
  return entries.map((entry) => {
    const { start, end } = entry;
    if (start === null || end <= from) return entry;
    if (to <= start) return { ...entry, start: moved(start), end: moved(end) };
    const isCut = 2 * (Math.min(end, to) - Math.max(start, from)) > end - start;
    if (isCut) return { ...entry, start: null, end: null };
    return { ...entry, start: start <= from ? start : moved(to), end: end >= to ? moved(end) : from };
  });
}

/** The spans of a `pick`, if it is for the words of `sentence`, with the markup that it has now. */
export function pickedSpans(pick, { source, raw }) {
  if (pick?.source !== source) return undefined;
  return joinSpans(pick.spans, "source") === raw ? pick.spans : rebased(pick.spans, raw);
}

/** Each change is looked up in `raw`. One that new markup has cut in two is let go. */
function rebased(spans, raw) {
  const result = [];
  let [before, done] = ["", 0];
  const keep = (text) => text && result.push({ source: text, output: text, wordings: [] });
  for (const span of spans) {
    const [change, start] = isChanged(span) || span.verdict ? located(span, before, raw) : [];
    before += span.source;
    if (!change || start < done) continue;
    keep(raw.slice(done, start));
    result.push(change);
    done = start + change.source.length;
  }
  keep(raw.slice(done));
  return result;
}

/** `span`, which came after the text `before`, and its start in `raw`. Markup may part it from its space. */
function located(span, before, raw) {
  const nth = (text, count) => {
    const parts = raw.split(text);
    return parts.length > count + 1 ? parts.slice(0, count + 1).join(text).length : undefined;
  };
  const occurrences = (text) => before.split(text).length - 1;
  if (!span.source) {
    const [word] = before.match(/[\p{L}\p{N}]+(?=\P{L}*$)/u) ?? [];
    const start = word && nth(word, occurrences(word) - 1);
    return !word
      ? [span, 0]
      : start === undefined
        ? []
        : [span, start + before.length - before.lastIndexOf(word)];
  }
  const words = span.source.trim();
  const start = words ? nth(words, occurrences(words)) : undefined;
  if (start === undefined) return [];
  const lead = span.source.indexOf(words);
  if (raw.startsWith(span.source, start - lead)) return [span, start - lead];
  if (!span.output.trim()) return [];
  const { output, suggested = output, wordings } = span;
  const trimmed = {
    output: output.trim(),
    suggested: suggested.trim(),
    wordings: wordings.map((text) => text.trim()),
  };
  return [{ ...span, source: words, ...trimmed }, start];
}
