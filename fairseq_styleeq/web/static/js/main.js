// Starts the page, and draws the view that the address names.

import { Answers } from "./answers.js";
import { Catalogue } from "./catalogue.js";
import { ComposeView } from "./compose-view.js";
import { byId, capitalize, setAttributes, setText } from "./dom.js";
import { RewriteView } from "./rewrite-view.js";
import { toast } from "./sharing.js";
import { Store } from "./storage.js";
import { setUpTheme } from "./theme.js";

// The parser is slow to load, so the first rewrite goes ahead of it.
const PARSER_DELAY_MS = 300;

const answers = new Answers(refresh);
const store = new Store();
let catalogue = null;
let views = null;

function refresh() {
  answers.during(() => {
    const known = answers.ask("catalogue");
    if (!known) return;
    catalogue ??= new Catalogue(known);
    catalogue.hasParser = answers.ask("parser", undefined, PARSER_DELAY_MS)?.available;
    views ??= {
      rewrite: new RewriteView(catalogue, answers, store, refresh),
      compose: new ComposeView(catalogue, answers, store, refresh),
    };
    const current = location.hash === "#compose" ? "compose" : "rewrite";
    for (const name of Object.keys(views)) {
      byId(`${name}-view`).hidden = name !== current;
      const link = document.querySelector(`nav a[href="#${name}"]`);
      setAttributes(link, { "aria-current": name === current ? "page" : null });
    }
    views[current].draw();
  });
  document.body.dataset.settled = !answers.waiting;
  byId("unkept").hidden = !store.refused;
  byId("problem").hidden = !answers.problem;
  setText(byId("problem").firstElementChild, capitalize(answers.problem ?? ""));
}

setUpTheme(byId("theme"));
addEventListener("hashchange", refresh);
byId("problem").lastElementChild.addEventListener("click", () => {
  answers.forgetProblems();
  refresh();
});
byId("clear").addEventListener("click", async () => {
  for (const view of Object.values(views ?? {})) view.reset();
  refresh();
  await store.clear();
  toast("Cleared from this browser. Undo brings it back until you close the tab.");
});
for (const form of document.querySelectorAll(".settings")) {
  form.addEventListener("submit", (event) => event.preventDefault());
}
refresh();
