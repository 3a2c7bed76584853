// Opening a file, by drop or by button, and downloading it again with its rewrite.

import { request, send } from "./answers.js";
import { byId, capitalize, setText } from "./dom.js";
import { rawText } from "./passage.js";
import { download } from "./sharing.js";

// The server's limit. A file that it would refuse is not read into memory first.
const MOST_MEBIBYTES = 20;

export class Files {
  /** `onOpen({id, name})` is called for a file that the server can read. */
  constructor(store, onOpen) {
    this.store = store;
    this.onOpen = onOpen;
    const chooser = byId("chooser");
    byId("open-file").addEventListener("click", () => chooser.click());
    chooser.addEventListener("change", () => {
      this.#open([...chooser.files]);
      chooser.value = "";
    });
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") this.#open([...event.dataTransfer.files]);
      });
    }
  }

  /** Download `file` with the text of `passage`, under its name and that of the style. */
  save(file, passage, tracked) {
    return this.#reporting(async () => {
      const body = { file: await this.store.file(file), text: rawText(passage), track_changes: tracked };
      const name = file.name.replace(
        /(\.[^.]*)?$/,
        (suffix) => `-${passage.options.to ?? "edited"}${suffix}`,
      );
      download(await (await send("page/save", body)).blob(), name);
    });
  }

  /** Show a problem with a file, or with no `message` take it away. */
  report(message = "") {
    byId("file-problem").hidden = !message;
    setText(byId("file-problem"), message);
  }

  #open([file, ...others]) {
    if (!file) return;
    this.#reporting(async () => {
      const { name, size, lastModified } = file;
      if (others.length > 0) throw new Error("the page holds one file at a time; drop one of them");
      if (size > MOST_MEBIBYTES * 2 ** 20)
        throw new Error(`the page opens files of up to ${MOST_MEBIBYTES} MiB; use styleeq transfer -i FILE`);
      const content = await base64(file);
      const { order } = await request("page/split", { file: { name, content } });
      if (order.length === 0) throw new Error(`there is no prose in ${name}; open another file`);
      const id = `file ${size} ${lastModified} ${name}`;
      this.store.addFile(id, content);
      await this.store.keepFile(id);
      this.onOpen({ id, name });
    });
  }

  async #reporting(work) {
    this.report();
    // A message that begins with a file's name keeps its spelling.
    await work().catch(({ message }) => this.report(/^\S*\./.test(message) ? message : capitalize(message)));
  }
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.onerror = () =>
      reject(new Error(`the browser cannot read ${file.name}; give it a file, not a folder`));
    reader.readAsDataURL(file);
  });
}
