// The user's choices, and how the browser keeps them.

/** The value that the browser keeps under `key`, or null. */
function readStored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    byId("not-saved").hidden = false;
    return null;
  }
}

function writeStored(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    byId("not-saved").hidden = false;
  }
}

/**
 * For each word "accepted", "rejected" or "undecided". It fires "change" whenever one changes, in any tab.
 *
 * All local files may share one storage, so the key names the work folder. A choice belongs to the word and not to its
 * place in the list, so it holds in a rebuilt report.
 */
class Choices extends EventTarget {
  #key = `wne:${data.folderKey}:choices`;
  #choiceOf = this.#load();
  /** For each step, the pairs [word, choice before the step]. */
  #history = [];

  constructor() {
    super();
    addEventListener("storage", (event) => {
      if (event.key === this.#key) {
        this.#choiceOf = this.#load();
        this.dispatchEvent(new Event("change"));
      }
    });
  }

  of(word) {
    return this.#choiceOf.get(word) ?? "undecided";
  }

  wordsThatAre(choice) {
    return [...this.#choiceOf.keys()].filter((word) => this.of(word) === choice);
  }

  /** Give all `words` one choice, as one step for `undo`. */
  set(words, choice) {
    if (words.length > 0) {
      this.#history.push(words.map((word) => [word, this.of(word)]));
      this.#apply(words.map((word) => [word, choice]));
    }
  }

  clear() {
    this.set([...this.#choiceOf.keys()], "undecided");
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** Take back the last step, and return its first word. */
  undo() {
    const step = this.#history.pop();
    this.#apply(step);
    const [firstWord] = step[0];
    return firstWord;
  }

  #load() {
    return new Map(JSON.parse(readStored(this.#key) ?? "[]"));
  }

  #apply(pairs) {
    for (const [word, choice] of pairs) {
      if (choice === "undecided") {
        this.#choiceOf.delete(word);
      } else {
        this.#choiceOf.set(word, choice);
      }
    }
    writeStored(this.#key, JSON.stringify([...this.#choiceOf]));
    this.dispatchEvent(new Event("change"));
  }
}

const choices = new Choices();
