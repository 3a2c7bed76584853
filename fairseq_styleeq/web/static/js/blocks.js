// A leaf's text as blocks that end at line breaks, so that a change makes the browser lay out one paragraph.

import { element } from "./dom.js";

export class Blocks {
  #keys = [];
  #gaps = null;
  #sentences = [];

  /** `ending` follows the last gap. */
  constructor(root, ending = "") {
    this.root = root;
    this.ending = ending;
  }

  /** Show `gaps` with a node for each of `sentences` between them, and return those nodes. */
  show(gaps, sentences) {
    if (gaps === this.#gaps) return this.#sentences;
    const blocks = [[]];
    gaps.forEach((gap, index) => {
      const isLast = index === sentences.length;
      const cut = isLast ? 0 : gap.lastIndexOf("\n") + 1;
      if (cut > 0) blocks.push([...blocks.pop(), gap.slice(0, cut)], []);
      blocks.at(-1).push(gap.slice(cut), isLast ? this.ending : { key: sentences[index].key });
    });
    const node = (part) => (part.key ? element("span", { class: "sentence" }) : part);
    const own = blocks.map((parts) => parts.filter(Boolean)).filter((parts) => parts.length > 0);
    this.#replace(
      own.map((parts) => JSON.stringify(parts)),
      (place) => element("div", {}, ...own[place].map(node)),
    );
    this.#gaps = gaps;
    return (this.#sentences = [...this.root.querySelectorAll(".sentence")]);
  }

  /** Show `text`, whose sentences are not known yet. The blocks that it begins and ends with stay. */
  showUnsplit(text) {
    const texts = [...this.root.children].map((block) => block.textContent);
    let [rest, first, last] = [text + this.ending, 0, texts.length];
    while (first < last - 1 && rest.startsWith(texts[first])) rest = rest.slice(texts[first++].length);
    while (first < last && rest.endsWith(`\n${texts[last - 1]}`)) rest = rest.slice(0, -texts[--last].length);
    this.#replace(this.#keys.toSpliced(first, last - first, rest), () => element("div", {}, rest));
    this.#gaps = null;
  }

  /** Have a block for each of `keys`. Those between the first and the last that differ are made anew. */
  #replace(keys, make) {
    const [old, nodes] = [this.#keys, [...this.root.children]];
    const shorter = Math.min(old.length, keys.length);
    let [first, kept] = [0, 0];
    while (first < shorter && old[first] === keys[first]) first++;
    while (first + kept < shorter && old.at(-1 - kept) === keys.at(-1 - kept)) kept++;
    for (const node of nodes.slice(first, old.length - kept)) node.remove();
    const following = nodes[old.length - kept] ?? null;
    for (let place = first; place < keys.length - kept; place++)
      this.root.insertBefore(make(place), following);
    this.#keys = keys;
  }
}
