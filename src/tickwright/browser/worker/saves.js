// A game's saves, in an IndexedDB database of its own.

const SAVES = "saves", DISPLACED = "displaced";
const MOST_DISPLACED = 20;
const PATIENCE = 10_000;

const outcomeOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Saves {
  /** Why saves cannot be kept, or "". */
  refusal = "";
  /** The text of each save, as this page last read or wrote it. */
  seen = new Map();
  #database;
  #unwritten = new Map();
  #queue = Promise.resolve();

  /** Read all of a game's saves. It never fails. */
  static async open(name) {
    const saves = new Saves();
    const late = new Promise((_, reject) => setTimeout(reject, PATIENCE, new Error("it does not answer")));
    try {
      [saves.#database, saves.seen] = await Promise.race([Saves.#read(name), late]);
    } catch (error) {
      saves.refusal = `the browser refuses this page its storage (${error.message})`;
    }
    return saves;
  }

  static async #read(name) {
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore(SAVES);
      opening.result.createObjectStore(DISPLACED, { autoIncrement: true });
    };
    const database = await outcomeOf(opening);
    const store = database.transaction(SAVES).objectStore(SAVES);
    const [names, texts] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcomeOf));
    return [database, new Map(names.map((each, index) => [each, String(texts[index])]))];
  }

  /** Make all changes or none, with those that failed before. Null deletes. Gives "" or the cause. */
  write(changes) {
    for (const [name, text] of changes) this.#unwritten.set(name, text);
    return this.#queue = this.#queue.then(async () => {
      const batch = this.#unwritten;
      if (this.refusal || !batch.size) return this.refusal;
      this.#unwritten = new Map();
      try {
        await this.#commit(batch);
      } catch (error) {
        this.#unwritten = new Map([...batch, ...this.#unwritten]);
        return error.name === "QuotaExceededError" ? "the browser's storage is full" : error.message;
      }
      for (const [name, text] of batch) this.seen.set(name, text);
      return "";
    });
  }

  #commit(batch) {
    const transaction = this.#database.transaction([SAVES, DISPLACED], "readwrite");
    const store = transaction.objectStore(SAVES);
    for (const [name, text] of batch) {
      store.get(name).onsuccess = ({ target: { result: old } }) => {
        if (old !== undefined && old !== text && old !== this.seen.get(name)) keep(transaction, name, old);
      };
      if (text === null) store.delete(name);
      else store.put(text, name);
    }
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave the write up"));
    });
  }
}

/** Keep a save that is damaged or that another tab wrote. Of many, the first ones and the newest stay. */
function keep(transaction, name, text) {
  const store = transaction.objectStore(DISPLACED);
  store.getAll().onsuccess = ({ target: { result: kept } }) => {
    store.getAllKeys().onsuccess = ({ target: { result: keys } }) => {
      const own = keys.filter((_, index) => kept[index].name === name);
      store.put({ name, text, time: new Date().toISOString() }, own[MOST_DISPLACED - 1]);
    };
  };
  console.warn(`The save '${name}' is not one that this page has loaded. It is kept under "${DISPLACED}".`);
}
