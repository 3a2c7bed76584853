// What the page says of a sentence that did not come out as asked, in a writer's words.

import { capitalize, plural } from "./dom.js";

/** What the best rewrite would have done, by the name of the guard that turned it down. */
const HARMS = {
  quantities: "changed a number",
  names: "changed a name",
  roles: "changed who does what",
  negation: "changed what is denied",
  conditions: "changed a condition",
  persons: "changed who is meant",
  hearer: "changed who is spoken to",
  question: "changed what is asked",
  "paired marks": "unpaired a bracket or a quotation mark",
  speaker: "changed who says what",
  ending: "changed how it ends",
  "dropped clause": "left out part of it",
  "dropped verb": "lost its verb",
  "invented clause": "added something that you did not say",
  repetition: "repeated itself",
  "lost word": "lost one of your words",
  "invented word": "added a word of its own",
  "kept pronouns": "changed a pronoun, which you asked to keep",
  "kept negation": "changed a negation, which you asked to keep",
  manner: "changed more than you asked",
  cut: "cut words out",
  agent: "changed who does what",
  passive: "lost who does it",
  comma: "put a comma in doubt",
  cause: "made one thing the cause of another",
  contrast: "set one thing against another",
  fragment: "left a fragment",
  doubt: "been a guess",
  markup: "disturbed its formatting",
};
/** What is still so of a sentence that missed a setting of the whole passage. */
const MISSES = {
  words: "is still over the length",
  passive: "still has a passive",
  narrator: "is still in the first person",
};
/** Why no engine was given a sentence. */
const OBSTACLES = { foreign: "it does not read as English", long: "it is too long to be one sentence" };

const misses = ({ unmet }) => unmet.filter((name) => name in MISSES);
const wasPassedOver = ({ obstacle, raw, output }) => obstacle && raw === output;

/** Why `sentence` is as it is, or "" if it is as asked. Its sliders speak for themselves. */
export function remarkOn(sentence) {
  if (wasPassedOver(sentence)) return `Left as you wrote it: ${OBSTACLES[sentence.obstacle]}.`;
  const missed = misses(sentence).map((name) => MISSES[name]);
  if (missed.length) return `This one ${missed.join(", and ")}: no safe way to change that was found.`;
  if (!sentence.stayed || sentence.unmet.length) return "";
  return `Left as you wrote it: the rewrite would have ${HARMS[sentence.stayed] ?? "changed its meaning"}.`;
}

/** The same for a whole passage. */
export function summaryOf(sentences) {
  const remarked = sentences.filter(remarkOn);
  const unfinished = remarked.filter(
    (sentence) => !wasPassedOver(sentence) && misses(sentence).length,
  ).length;
  const stayed = remarked.length - unfinished;
  const notes = [
    stayed && `${plural(stayed, "sentence")} stayed in your own words`,
    unfinished && `${plural(unfinished, "sentence")} could not be brought to your settings`,
  ].filter(Boolean);
  return notes.length
    ? `${capitalize(notes.join(", and "))}. Click one with a grey underline to see why.`
    : "";
}
