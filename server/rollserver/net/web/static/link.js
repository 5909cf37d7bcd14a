// The socket: requests that are answered in order, and finding out that the link has died.

import { parseExactly } from "./json.js";
import settings from "./settings.js";

const QUIET_MS = 25_000;
const PATIENCE_MS = 10_000;
const LONGEST_PATIENCE_MS = 160_000;

export class Link {
  #socket = null;
  #asked = [];
  #timer = 0;
  #patience = PATIENCE_MS;

  /** `onEvent(event, request)` gets what no request takes, with the request that is being answered, if any. */
  constructor({ onEvent, onClose }) {
    this.onEvent = onEvent;
    this.onClose = onClose;
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  open() {
    if (this.#socket) return;
    const address = new URL("socket", location.href);
    const socket = (this.#socket = new WebSocket(address.href.replace(/^http/, "ws")));
    socket.onopen = () => this.#asked.forEach(({ line }) => socket.send(line));
    socket.onmessage = ({ data }) => this.#receive(parseExactly(data));
    socket.onclose = () => this.drop();
    this.#watch();
  }

  /**
   * Resolves to the `done` event, with `events` holding those that `takes(event)` chose. If the link is lost first, it
   * resolves to `{lost: true}`. The server carries out a request with an `id` only once.
   */
  ask(request) {
    const line = JSON.stringify({ id: request.id, command: request.command });
    if (new Blob([line]).size > settings.lineBytes) {
      const error = `That line has too many bytes: the most is ${settings.lineBytes} (limits.line_bytes).`;
      return Promise.resolve({ ok: false, error, events: [] });
    }
    return new Promise((resolve) => {
      this.open();
      this.#asked.push({ ...request, line, resolve, events: [] });
      if (this.isOpen) this.#socket.send(line);
      if (this.#asked.length === 1) this.#watch();
    });
  }

  /** A link that died while the screen was locked still looks open, until something is asked of it. */
  probe() {
    if (this.isOpen && !this.#asked.length) this.ask({ command: "IDLE" });
  }

  #receive(event) {
    const request = this.#asked[0];
    if (event.event === "done" && request) {
      this.#asked.shift();
      if (request.id) this.#patience = PATIENCE_MS;
      request.resolve({ ...event, events: request.events });
    } else if (event.event === "prompt") {
      this.#socket.send(""); // gives up, or the page's next request would be taken for the password
      this.onEvent({ event: "error", text: "Type the password on the same line. It is hidden as you type." });
    } else if (request?.takes?.(event)) {
      request.events.push(event);
    } else if (event.event !== "error" && event.event !== "done") {
      this.onEvent(event, request);
    }
    this.#watch();
  }

  #watch() {
    clearTimeout(this.#timer);
    if (this.isOpen && !this.#asked.length) {
      this.#timer = setTimeout(() => this.probe(), QUIET_MS);
    } else {
      this.#timer = setTimeout(() => this.#giveUp(), Math.max(this.#patience, this.#asked[0]?.patience ?? 0));
    }
  }

  #giveUp() {
    // The command may only be slow, so it gets longer when it is sent again.
    if (this.#asked[0]?.id) this.#patience = Math.min(this.#patience * 2, LONGEST_PATIENCE_MS);
    this.drop();
  }

  drop() {
    if (!this.#socket) return;
    clearTimeout(this.#timer);
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    const error = "The link to the game was lost before it answered.";
    for (const { resolve } of this.#asked.splice(0)) resolve({ ok: false, lost: true, error, events: [] });
    this.onClose();
  }
}

/** Why the server refuses this page a socket, if it does. A failed WebSocket never says. */
export async function refusalOfSocket() {
  const answer = await fetch("socket", { method: "POST" }).catch(() => null);
  return answer?.status === 403 ? answer.text() : "";
}
