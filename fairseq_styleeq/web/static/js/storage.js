// The writer's work, kept in this browser and nowhere else.
//
// A view's state goes to `localStorage`, which has it the moment it changes. A file is too large for that.

const VERSION = 1;
const PREFIX = "styleeq-work-";
const DATABASE = "styleeq";
const FILES = "files";

export class Store {
  #files = new Map();
  #keptFile = null;
  #refusedState = false;
  #refusedFile = false;

  /** Whether the browser refused the last state or the last file that it was given to keep. */
  get refused() {
    return this.#refusedState || this.#refusedFile;
  }

  /** The state that `view` left, if any. `onElsewhere(state)` gets what other tabs make of it. */
  read(view, onElsewhere) {
    addEventListener("storage", ({ key, newValue }) => {
      this.#keptFile = null;
      if (key === PREFIX + view) onElsewhere(parse(newValue));
    });
    return parse(this.#attempt(() => localStorage.getItem(PREFIX + view)));
  }

  write(view, state) {
    this.#attempt(() => localStorage.setItem(PREFIX + view, JSON.stringify({ version: VERSION, state })));
  }

  clear() {
    this.#attempt(() => {
      for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
    });
    return this.keepFile(null);
  }

  /** Remember a file's `content` for as long as the tab is open. */
  addFile(id, content) {
    this.#files.set(id, content);
  }

  /** Keep the file `id`, and no other, for the next visit. */
  async keepFile(id) {
    if (id !== null && (id === this.#keptFile || !this.#files.has(id))) return;
    [this.#keptFile, this.#refusedFile] = [id, false];
    await withFiles("readwrite", (files) => {
      const cleared = files.clear();
      return id === null ? cleared : files.put(this.#files.get(id), id);
    }).catch(() => (this.#refusedFile = true));
  }

  /** A file as the server takes it. */
  async file({ id, name }) {
    const kept = () => withFiles("readonly", (files) => files.get(id)).catch(() => undefined);
    const content = this.#files.get(id) ?? (await kept());
    if (content === undefined) throw new Error(`the browser has not kept ${name}; open it again`);
    this.addFile(id, content);
    return { name, content };
  }

  #attempt(use) {
    try {
      this.#refusedState = false;
      return use();
    } catch {
      this.#refusedState = true;
      return null;
    }
  }
}

function parse(stored) {
  try {
    const { version, state } = JSON.parse(stored);
    return version === VERSION ? state : {};
  } catch {
    return {};
  }
}

/** The result of the request that `use` makes of the files, once it is on the disk. */
function withFiles(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(FILES, mode);
      const request = use(transaction.objectStore(FILES));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}
