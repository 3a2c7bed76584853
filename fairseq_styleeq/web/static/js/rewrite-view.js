// The first view: a passage or a file, its rewrite, and the sliders of one sentence.

import { showAlternatives } from "./alternatives.js";
import { byId, setDisabled } from "./dom.js";
import { Equalizer } from "./equalizer.js";
import { PASSAGES } from "./examples.js";
import { Files } from "./files.js";
import { findSplice, spliced, withEntry } from "./handwork.js";
import { History } from "./history.js";
import { Leaves } from "./leaves.js";
import { documentOf, Passage, shownText } from "./passage.js";
import { ProfileChart } from "./profile.js";
import { lightWords, typeable } from "./prose.js";
import { remarkOn } from "./remarks.js";
import { accepted, Review } from "./review.js";
import { Settings } from "./settings.js";
import { copy, download, showCommand } from "./sharing.js";
import { showStatus } from "./status.js";
import { WordingsMenu, withWording } from "./wordings.js";

const TYPING_MS = 150;
// The sentence in hand follows the caret, but not to the end of a pasted chapter.
const LONGEST_KEYSTROKE = 20;
// The review of a file is there again when it is opened again, for this many files.
const REMEMBERED_FILES = 4;

export class RewriteView {
  #hand = { selected: 0, caret: null, stopped: false, delay: 0 };
  #shown = null;

  /** `refresh()` has the page drawn again. */
  constructor(catalogue, answers, store, refresh) {
    Object.assign(this, { catalogue, answers, store, refresh });
    const stored = store.read("rewrite", (state) => {
      this.history.change({ ...this.#initial, ...state }, "another tab");
      refresh();
    });
    this.history = new History({ ...this.#initial, ...stored });
    this.passage = new Passage(catalogue, answers, store);
    this.profile = new ProfileChart(byId("profile"), catalogue);
    this.settings = new Settings(catalogue, (changes, gesture) => this.#restart(changes, gesture));
    this.files = new Files(store, (file) => this.#open(file));
    this.menu = new WordingsMenu(({ place }, wording) => {
      const { spans } = this.#sentence;
      this.#pick(spans.with(place, withWording(spans[place], wording)));
    });
    this.review = new Review({
      onGo: (focus) => {
        this.#select(this.review.cursor.index);
        this.leaves.revealChange(this.review.cursor, focus);
      },
      onPick: (spans) => this.#pick(spans),
    });
    this.leaves = new Leaves(catalogue, {
      onSelect: (index) => this.#select(index),
      onWord: (target, opens) => {
        this.review.cursor = target;
        if (opens) this.menu.target = target;
        refresh();
      },
    });
    this.equalizer = new Equalizer(byId("equalizer"), catalogue, {
      onHold: (counts, gesture) => this.#hold(counts, gesture),
      onLight: () => lightWords(byId("output"), this.equalizer.lit),
      onStep: (by) => this.#select(this.#hand.selected + by),
    });
    byId("source").addEventListener("input", ({ target }) => this.#type(target));
    this.#listenToButtons();
  }

  draw() {
    const { state } = this.history;
    const passage = (this.#shown = this.passage.read(state, this.#hand));
    if (!passage.stale) Object.assign(this.#hand, { selected: passage.selected, caret: null });
    const style = this.catalogue.style(this.catalogue.options(state).to);
    const failed = Boolean(this.answers.problem);

    this.settings.show(state);
    showStatus(state, passage, { stopped: this.#hand.stopped, failed });
    setDisabled(byId("undo"), !this.history.canUndo, byId("redo"));
    setDisabled(byId("redo"), !this.history.canRedo, byId("undo"));
    this.review.show(passage);
    this.leaves.show(state, passage, this.review.cursor);
    this.#drawEqualizer(style);
    this.#drawMenu();
    showAlternatives(this.#sentence, passage.selected, failed, (spans) => this.#pick(spans.map(accepted)));
    this.profile.show(passage.sentences, style);
    lightWords(byId("output"), this.equalizer.lit);
  }

  /** Go back to what a first visit shows. Undo can still bring the work back, until the tab is closed. */
  reset() {
    this.history.change(this.#initial);
    Object.assign(this.#hand, { selected: 0, stopped: false });
  }

  get #initial() {
    const { styles } = this.catalogue;
    const to = (styles.find((style) => style.own) ?? styles[0]).name;
    const settings = { to, mode: null, strength: null, keep: [], limits: {}, narrator: null, tracked: true };
    return { text: PASSAGES[0], file: null, handwork: {}, ...settings };
  }

  get #sentence() {
    return this.#shown.sentences[this.#shown.selected];
  }

  #change(changes, gesture = null, delay = 0) {
    this.history.change(changes, gesture);
    this.#hand.delay = delay;
    this.#keep();
  }

  #keep() {
    const { state } = this.history;
    this.store.write("rewrite", state);
    if (state.file) this.store.keepFile(state.file.id);
    this.answers.forgetProblems();
    this.files.report();
    this.refresh();
  }

  /** A change that asks for the whole passage anew. */
  #restart(changes, gesture = null) {
    this.#hand.stopped = false;
    this.#change(changes, gesture);
  }

  #open(file) {
    const { text = [], [file.id]: own = [], ...others } = this.history.state.handwork;
    const recent = Object.fromEntries(Object.entries(others).slice(1 - REMEMBERED_FILES));
    this.#hand.selected = 0;
    location.hash &&= "#rewrite";
    this.#restart({ file, handwork: { text, ...recent, [file.id]: own } });
  }

  #type({ value, selectionEnd }, delay = TYPING_MS) {
    const { text: before, handwork } = this.history.state;
    const text = typeable(value);
    const splice = findSplice(before, text, selectionEnd);
    if (splice.length <= LONGEST_KEYSTROKE) this.#hand.caret = splice.from + splice.length;
    const moved = { ...handwork, text: spliced(handwork.text ?? [], splice) };
    this.#change({ text, handwork: moved }, delay ? "typing" : null, delay);
  }

  #edit(changes, gesture = null) {
    if (this.#shown.stale) return this.refresh();
    const { state } = this.history;
    const entries = withEntry(state.handwork[documentOf(state)] ?? [], this.#sentence, changes);
    const handwork = { ...state.handwork, [documentOf(state)]: entries };
    this.#change({ handwork }, gesture && `${gesture} ${this.#shown.selected}`);
  }

  /** Locking a slider where it stands leaves the words that were picked. Moving it asks for new ones. */
  #hold(counts, gesture) {
    const { entry, held, counts: current } = this.#sentence;
    const moved = Object.entries(counts).some(([name, count]) => count !== (held[name] ?? current[name]));
    const { [this.#shown.voice]: _, ...others } = entry?.picks ?? {};
    this.#edit(moved ? { counts, picks: others } : { counts }, gesture);
  }

  #pick(spans) {
    const { entry, source } = this.#sentence;
    this.#edit({ picks: { ...entry?.picks, [this.#shown.voice]: { source, spans } } });
  }

  #select(index) {
    Object.assign(this.#hand, { selected: index, caret: null });
    this.refresh();
    this.leaves.reveal();
  }

  #listenToButtons() {
    const travel = (direction) => {
      this.history[direction]();
      this.#keep();
    };
    const actions = {
      undo: () => travel("undo"),
      redo: () => travel("redo"),
      stop: () => {
        this.#hand.stopped = !this.#hand.stopped;
        this.refresh();
      },
      copy: () => copy(shownText(this.#shown), "the rewrite"),
      download: () => {
        const { file, tracked } = this.history.state;
        if (file) this.files.save(file, this.#shown, tracked && this.#shown.docx);
        else download(new Blob([shownText(this.#shown)]), `${this.#shown.options.to ?? "edited"}.txt`);
      },
      tracked: ({ target }) => this.#change({ tracked: target.checked }),
      "show-command": () => showCommand(this.history.state.text, this.#shown),
      "close-file": () => this.#restart({ file: null }),
      example: () => {
        const value = PASSAGES[(PASSAGES.indexOf(this.history.state.text) + 1) % PASSAGES.length];
        this.#hand.selected = 0;
        this.#type({ value, selectionEnd: value.length }, 0);
      },
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    document.addEventListener("keydown", (event) => {
      const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
      if (!isUndo || byId("rewrite-view").hidden || event.target.closest("textarea, dialog, #typed")) return;
      event.preventDefault();
      travel(event.shiftKey ? "redo" : "undo");
    });
  }

  #drawEqualizer(style) {
    const place = { index: this.#shown.selected, total: this.#shown.sentences.length };
    if (!this.#sentence) {
      const idle = "The sliders will stand at the counts of your first sentence.";
      this.equalizer.show({ style, place, idle });
      return;
    }
    const { key, output, before, after, counts, origins, held, unmet } = this.#sentence;
    const text = { subject: key, text: output, marks: after?.marks, tokens: before?.tokens };
    const remark = remarkOn(this.#sentence);
    this.equalizer.show({ ...text, counts, origins, held, unmet, remark, style, place });
  }

  #drawMenu() {
    if (!this.menu.target) return;
    const { index, place } = this.menu.target;
    const word = index === this.#shown.selected && this.leaves.word(index, place);
    if (word) this.menu.show(word, this.#sentence.spans, place);
    else this.menu.close();
  }
}
