// Listeners, by kind of event.

export class Emitter {
  #listeners = new Map();

  /** `kinds` has spaces between them. */
  on(kinds, listener) {
    for (const kind of kinds.split(" ")) this.#listeners.set(kind, [...(this.#listeners.get(kind) ?? []), listener]);
  }

  emit(kind, value) {
    for (const listener of this.#listeners.get(kind) ?? []) {
      try {
        listener(value);
      } catch (error) {
        reportError(error); // a fault in one panel must not keep an event from the feed
      }
    }
  }
}
