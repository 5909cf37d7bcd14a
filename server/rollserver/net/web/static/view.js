// What the server says is true now: the character, sheet, tracks, room, calls and turn order. Panels draw only this.

export class View {
  #seat;
  #parts = new Map(); // the last `view` event of each part
  #wanted = new Map(); // the command of each part that the page has added to the usual ones
  #panels = [];
  #isDue = false;

  constructor(seat) {
    this.#seat = seat;
    seat.on("view", (event) => this.#receive(event));
    seat.on("seated", () => this.#subscribe());
    seat.on("left", () => {
      this.#parts.clear();
      this.#wanted.clear();
      this.#changed();
    });
  }

  /** Calls `draw` whenever the view has changed. */
  draws(draw) {
    this.#panels.push(draw);
  }

  /** The answer to a part's command, or nothing if it has not come or was refused. */
  get(part) {
    const event = this.#parts.get(part);
    const wanted = this.#wanted.get(part);
    return wanted === undefined || wanted === event?.command ? event?.answer : undefined;
  }

  refusalOf(part) {
    const event = this.#parts.get(part);
    return event?.command === this.#wanted.get(part) ? event?.error : undefined;
  }

  /** The entries on every page of a listing. */
  all(part, entriesOf = (answer) => answer[part]) {
    const entries = [];
    for (let page = 1, answer = this.get(part); answer; answer = answer.more && this.get(`${part}.${++page}`)) {
      entries.push(...entriesOf(answer));
    }
    return entries;
  }

  /** Whether the player has the powers of a `keeper`, `runner`, `monitor` or `owner` here. */
  may(power) {
    return Boolean(this.get("me")?.may.includes(power));
  }

  /** Adds a part, or changes its command. An empty command drops it. */
  add(part, command) {
    if ((this.#wanted.get(part) ?? "") === command) return;
    if (command) this.#wanted.set(part, command);
    else this.#wanted.delete(part);
    this.#parts.delete(part);
    this.#ask(part, command);
    this.#changed();
  }

  #ask(part, command) {
    this.#seat.query(`+view ${part}=${command}`, ["viewing"]);
  }

  #subscribe() {
    this.#seat.query("+view", ["viewing"]);
    this.#wanted.forEach((command, part) => this.#ask(part, command));
  }

  #receive(event) {
    this.#parts.set(event.part, event);
    if (event.answer?.more) {
      const [listing, page = 1] = event.part.split(".");
      const next = Number(page) + 1;
      this.add(`${listing}.${next}`, `${event.command.replace(/ page \d+$/, "")} page ${next}`);
    }
    this.#changed();
  }

  #changed() {
    if (this.#isDue) return;
    this.#isDue = true;
    // A timer gathers the parts of one change, and runs in a hidden tab too, whose title must say what waits.
    setTimeout(() => {
      this.#isDue = false;
      for (const draw of this.#panels) {
        try {
          draw();
        } catch (error) {
          reportError(error); // the other panels are still drawn
        }
      }
    }, 15);
  }
}
