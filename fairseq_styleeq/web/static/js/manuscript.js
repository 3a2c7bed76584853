// The text or the file, as the server cuts it into sentences. After a keystroke it cuts one paragraph.

import { request } from "./answers.js";
import { visible } from "./prose.js";

export class Manuscript {
  #paragraphs = new Map();
  #last = null;

  constructor(answers, store) {
    this.answers = answers;
    this.store = store;
  }

  /**
   * The `sentences`, and the `gaps` before, between and after them, which are `shownGaps` to a reader. Each
   * sentence has its `start` and `end` in the text, and its `number` in its `paragraph`.
   * Undefined until the server has answered.
   */
  read({ text, file }, delay) {
    const subject = file ? file.id : text;
    if (this.#last?.subject === subject) return this.#last;
    const split = async (signal) => {
      const document = file ? { file: await this.store.file(file) } : { text };
      const answer = await request("page/split", { ...document, known: this.#last?.order ?? [] }, signal);
      for (const [key, paragraph] of Object.entries(answer.paragraphs)) {
        for (const sentence of paragraph.sentences) sentence.untouched = untouched(sentence.raw);
        this.#paragraphs.set(key, paragraph);
      }
      return answer;
    };
    const answer = this.answers.get(`split ${subject}`, split, delay);
    return answer && (this.#last = { subject, ...answer, ...this.#joined(answer) });
  }

  #joined({ order, gaps: between, docx }) {
    const [sentences, gaps, shownGaps] = [[], [between[0]], [between[0]]];
    const widen = (gap, shown) => {
      gaps.push(gaps.pop() + gap);
      shownGaps.push(shownGaps.pop() + shown);
    };
    order.forEach((key, place) => {
      const paragraph = this.#paragraphs.get(key);
      widen(paragraph.gaps[0], visible(paragraph.gaps[0]));
      paragraph.sentences.forEach((sentence, number) => {
        const start = (sentences.at(-1)?.end ?? 0) + gaps.at(-1).length;
        sentences.push({ ...sentence, paragraph, number, start, end: start + sentence.raw.length });
        gaps.push(paragraph.gaps[number + 1]);
        shownGaps.push(visible(gaps.at(-1)));
      });
      const isLast = place === order.length - 1;
      widen(between[place + 1], docx ? "\n\n".repeat(!isLast) : between[place + 1]);
    });
    return { sentences, gaps, shownGaps };
  }
}

const untouched = (raw) => [{ source: raw, output: raw, wordings: [] }];
