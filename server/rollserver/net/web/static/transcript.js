// All that the character has been shown, in order and once each, with history fetched a page at a time.

import { Emitter } from "./emitter.js";
import { keep, kept } from "./kept.js";

const MOST_KEPT = 6000;
const MOST_PAGES_AT_LOGIN = 20;

/** It emits `added` and `changed` with an entry, and `replaced` when it has begun again. */
export class Transcript extends Emitter {
  #seat;
  #cursors = new Set();
  #before; // the cursor for the page before the first entry
  #unread; // the cursor of the first unread event, until that has been fetched
  #loading = null;
  #hasBegun = false;
  entries = [];
  firstUnread;

  constructor(seat) {
    super();
    this.#seat = seat;
    seat.on("arriving", ({ login, before }) => before.push(this.#catchUp(login)));
    seat.on("show", (event) => this.#add(event));
    seat.on("left", () => {
      this.#hasBegun = false;
      this.#replace([]);
    });
  }

  get hasOlder() {
    return Boolean(this.#before);
  }

  /** The nearest earlier entry for which `test` holds. */
  lastBefore(entry, test) {
    for (let place = this.entries.lastIndexOf(entry) - 1; place >= 0; place--) {
      if (test(this.entries[place])) return this.entries[place];
    }
    return undefined;
  }

  /** Resolves to whether there are now more entries at the start. */
  loadOlder() {
    this.#loading ??= this.#prependPage().finally(() => (this.#loading = null));
    return this.#loading;
  }

  /** Lets go of the oldest entries, which can be fetched again. */
  trim() {
    if (this.entries.length < MOST_KEPT) return;
    for (const { cursor } of this.entries.splice(0, MOST_KEPT / 6)) this.#cursors.delete(cursor);
    this.#before = this.entries.find((entry) => entry.cursor)?.cursor ?? kept.cursor;
  }

  async #fetch(cursor) {
    const takes = (event) => event.replay || event.event === "history";
    const { ok, events } = await this.#seat.query(`+history${cursor ? ` before ${cursor}` : ""}`, takes);
    return ok ? { ...events.pop(), events } : undefined;
  }

  async #prependPage() {
    const [before, entries] = [this.#before, this.entries];
    const page = before && (await this.#fetch(before));
    if (!page || entries !== this.entries || before !== this.#before) return false;
    const first = entries.find((entry) => entry.cursor);
    const older = page.events.filter((event) => !this.#cursors.has(event.cursor));
    older.forEach((event) => this.#cursors.add(event.cursor));
    entries.unshift(...older);
    this.#before = page.before;
    this.#markUnread(older);
    this.emit("changed", first); // it may no longer start a day
    return true;
  }

  /** Fetches back to what the page has already, and to the first thing that the player has not read. */
  async #catchUp(login) {
    const { name } = this.#seat;
    const fetched = [];
    const isKnown = (event) => this.#cursors.has(event.cursor);
    let page = { before: login.cursor };
    for (let count = 0; count < MOST_PAGES_AT_LOGIN; count++) {
      page = await this.#fetch(page.before);
      if (!page || name !== this.#seat.name) return;
      fetched.unshift(...page.events);
      const hasUnread = !page.unread || fetched.some((event) => event.cursor === page.unread);
      if (!page.more || (hasUnread && (!this.#hasBegun || fetched.some(isKnown)))) break;
    }
    this.#unread = page.unread;
    const isJoined = this.#hasBegun && (!page.more || fetched.some(isKnown));
    this.#hasBegun = true;
    if (isJoined) {
      // What is older than the first entry is for scrolling back to.
      fetched.slice(Math.max(0, fetched.findIndex(isKnown))).forEach((event) => this.#add(event));
      this.#clearUnread(fetched);
    } else {
      this.#replace(fetched, page.before);
    }
  }

  #replace(entries, before) {
    [this.entries, this.#before, this.firstUnread] = [entries, before, undefined];
    this.#cursors = new Set(entries.map((entry) => entry.cursor));
    this.#markUnread(entries);
    keep({ cursor: entries.at(-1)?.cursor });
    this.emit("replaced");
  }

  #markUnread(events) {
    const first = events.find((event) => event.cursor === this.#unread);
    if (!first) return;
    // The server cannot tell what reached this tab in its last moments before a reload, but the tab can.
    const seen = this.entries.findIndex((entry) => entry.cursor === kept.cursor && events === this.entries);
    const unread = this.entries.slice(Math.max(this.entries.indexOf(first), seen + 1));
    this.firstUnread = unread.find((entry) => entry.by !== this.#seat.name);
    unread.forEach((entry) => this.#seat.emit("unread", entry));
    this.#clearUnread(events);
  }

  #clearUnread(events) {
    if (!events.some((event) => event.cursor === this.#unread)) return;
    this.#unread = undefined;
    this.#seat.query("+recap/clear", ["recap"]);
  }

  #add(event) {
    if (!event.text || this.#cursors.has(event.cursor)) return;
    if (event.cursor) {
      this.#cursors.add(event.cursor);
      keep({ cursor: event.cursor });
      this.#seat.emit("unread", event);
    }
    this.entries.push(event);
    this.emit("added", event);
    if (event.event === "void") this.#amend(event.id, { void: event });
    if (event.event === "reveal") this.#amend(event.id, event.record);
  }

  /** A record's card shows what has since been done to it, as it would if it were fetched now. */
  #amend(receipt, { void: voided, revealed, sides, card, terms }) {
    const changes = Object.entries({ void: voided, revealed, sides, card, terms }).filter(([, value]) => value);
    for (const entry of this.entries) {
      const record = entry.event === "reveal" ? entry.record : entry;
      if (record.id === receipt && record.secrecy) {
        Object.assign(record, Object.fromEntries(changes));
        this.emit("changed", entry);
      }
    }
  }
}
