// What stands round the two leaves: the file's name, the progress, and the ways to take the rewrite away.

import { byId, plural, setText } from "./dom.js";
import { summaryOf } from "./remarks.js";

/** A rewrite that the writer has `stopped` can be taken away as it stands. One that has `failed` cannot. */
export function showStatus({ file, tracked }, { sentences, missing, stale, docx }, { stopped, failed }) {
  const total = sentences.length;
  const isWhole = !stale && missing === 0;
  const isBusy = !isWhole && !failed && (stale || !stopped);
  setText(byId("source-note"), [file?.name, total && plural(total, "sentence")].filter(Boolean).join(", "));
  byId("example").hidden = Boolean(file);
  byId("close-file").hidden = !file;
  byId("tracked").parentElement.hidden = !(file && docx);
  byId("tracked").checked = tracked;

  byId("output").setAttribute("aria-busy", isBusy);
  byId("output").classList.toggle("stale", stale);
  byId("filling").hidden = isWhole;
  byId("filling").classList.toggle("busy", isBusy);
  Object.assign(byId("progress"), { max: total || 1, value: total - missing });
  const share = stale ? "" : ` ${total - missing} of ${plural(total, "sentence")}`;
  const stage = isBusy ? "Rewriting…" : stale ? "This text has not been rewritten." : "Stopped after";
  setText(byId("filling-note"), stage + share);
  setText(byId("stop"), stopped ? "Go on" : "Stop");
  byId("stop").hidden = failed;
  setText(byId("warning"), isBusy || stale ? "" : summaryOf(sentences));

  const canTake = total > 0 && (isWhole || (stopped && !stale));
  byId("copy").disabled = byId("download").disabled = !canTake;
  byId("show-command").disabled = total === 0 || !isWhole;
  byId("show-command").hidden = Boolean(file);
}
