// Getting text out of the page: the clipboard, a file, and the equivalent command line.

import { request } from "./answers.js";
import { byId, capitalize, element } from "./dom.js";

const TOAST_MS = 2200;
let toastTimer;

export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), TOAST_MS);
}

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    toast("The browser would not copy. Select the text and copy it yourself.");
  }
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), TOAST_MS);
}

/** Open the dialog with a command that prints the rewrite of `text` as it stands. */
export async function showCommand(text, { options, sentences }) {
  const [dialog, note, field, button] = ["command", "command-note", "command-text", "copy-command"].map(byId);
  const edits = sentences
    .map(({ held, asWritten, output }, index) => ({ index, counts: held, output: asWritten ? null : output }))
    .filter(({ counts, output }) => output !== null || Object.keys(counts).length > 0);
  const controller = new AbortController();
  dialog.onclose = () => controller.abort();
  button.onclick = () => {
    dialog.close();
    copy(field.value, "the command line");
  };
  note.textContent = "Working it out…";
  field.value = "";
  button.disabled = true;
  dialog.showModal();
  try {
    field.value = (await request("api/command", { text, ...options, edits }, controller.signal)).command;
    note.textContent = edits.length
      ? "For a POSIX shell. A sentence with sliders of its own gets its own command; " +
        "one chosen by hand is quoted."
      : "For a POSIX shell, such as bash or zsh.";
    button.disabled = false;
    button.focus();
  } catch (error) {
    if (!controller.signal.aborted) note.textContent = capitalize(error.message);
  }
}
