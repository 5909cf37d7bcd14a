// A monitor's spreadsheet: uploaded in pieces, shown as a difference, and imported only when accepted.

import { openDialog, valuesOf } from "./dialogs.js";
import { byId, el } from "./dom.js";
import { textField, tickField } from "./fields.js";
import { seat } from "./game.js";
import { gameField } from "./rooms.js";
import settings from "./settings.js";

const ROOM_FOR_THE_REQUEST = 48;
const PIECE_BYTES = Math.floor((Math.min(settings.lineBytes, 65536) - ROOM_FOR_THE_REQUEST) / 4) * 3;
const READING_MS = 120_000;
// The server's advice names the switches, which here are boxes to tick.
const SWITCHES = {
  "add-traits": "Make new traits of unknown columns",
  "to-players": "Change the sheets of players named in the file",
  learned: "Skill values are levels learned",
  levels: "Skill values are whole levels",
};
const SWITCH = new RegExp(`(?:\\+import/\\w+)?/(${Object.keys(SWITCHES).join("|")})\\b`, "g");
const inOurWords = (text) => text.replace(SWITCH, (_, name) => `“${SWITCHES[name]}”`).replaceAll(" -> ", " → ");

class Import {
  #file;
  #attempt = 0; // a later option ends what an earlier one began
  #isUploaded = false;
  #status = el("p", { role: "status" });
  #lines = el("ul.import-lines", { tabindex: 0, "aria-label": "What would change" });
  #accept = el("button.primary", { type: "button", disabled: "", click: () => this.#apply() }, "Accept");
  #options = el(
    "form.fields",
    { change: () => this.preview(), submit: (event) => event.preventDefault() },
    gameField({ half: true }),
    textField("worksheet", "Worksheet", { half: true, placeholder: "Found by itself" }),
    Object.entries(SWITCHES).map(([name, label]) => tickField(name, label)),
  );
  #close;

  constructor(file) {
    this.#file = file;
    this.#close = openDialog(`Import ${file.name}`, this.#options, this.#lines, this.#status, this.#accept);
  }

  #command(verb) {
    const values = valuesOf(this.#options);
    const switches = [verb, values.game, ...Object.keys(SWITCHES).filter((name) => values[name])];
    return `+import/${switches.join("/")} ${values.worksheet}`;
  }

  #report(text, isError = false) {
    this.#status.textContent = inOurWords(text);
    this.#status.className = isError ? "error" : "";
  }

  /** One piece at a time, so that the server's rate limit sets the pace and its queue never fills. */
  async #upload(isWanted) {
    if (this.#file.size > settings.importBytes) {
      return { error: `That file has too many bytes: the most is ${settings.importBytes} (limits.import_bytes).` };
    }
    const buffer = await this.#file.arrayBuffer().catch(() => null);
    if (!buffer?.byteLength) return { error: "That file is empty, or cannot be read." };
    for (let start = 0; start < buffer.byteLength && isWanted(); start += PIECE_BYTES) {
      this.#report(`Uploading, ${Math.floor((start / buffer.byteLength) * 10) * 10}%…`);
      const piece = btoa(String.fromCharCode(...new Uint8Array(buffer.slice(start, start + PIECE_BYTES))));
      const answer = await seat.query(`+import/data${start ? "" : "/new"} ${piece}`, ["upload"]);
      if (!answer.ok) return answer;
    }
    this.#isUploaded ||= isWanted();
    return { ok: true };
  }

  async preview() {
    const attempt = ++this.#attempt;
    const isWanted = () => attempt === this.#attempt && this.#status.isConnected;
    this.#accept.disabled = true;
    let answer = this.#isUploaded ? { ok: true } : await this.#upload(isWanted);
    if (answer.ok && isWanted()) {
      this.#report("Reading…");
      answer = await seat.query(this.#command("preview"), ["import"], READING_MS);
    }
    if (!isWanted()) return;
    const { notes = [], problems = [], difference = [], summary } = answer.events?.[0] ?? {};
    const items = (texts, kind) => texts.map((text) => el(`li.${kind}`, {}, inOurWords(text)));
    this.#lines.replaceChildren(...items(notes, "muted"), ...items(problems, "error"), ...items(difference, ""));
    this.#report(answer.error ?? summary, !answer.ok || problems.length > 0);
    this.#accept.disabled = !answer.ok || problems.length > 0;
  }

  /** It goes as an ordinary command, so its outcome reaches the feed even if the dialog or the link is gone by then. */
  async #apply() {
    this.#attempt++;
    this.#accept.disabled = true;
    this.#report("Importing…");
    const answer = await seat.send(this.#command("accept"), { patience: READING_MS });
    if (answer.error && this.#status.isConnected) return this.#report(answer.error, true);
    if (answer.error) return seat.emit("show", { event: "error", text: `Nothing was imported. ${answer.error}` });
    this.#close();
    return seat.emit("acted");
  }

  /** The server lets an upload go with the link. */
  startAgain() {
    this.#isUploaded = false;
    const isBeingAccepted = seat.unanswered.some(({ command }) => command.startsWith("+import/accept"));
    if (this.#status.isConnected && !isBeingAccepted) this.preview();
  }
}

export function startUploads() {
  let current = null;
  byId("choose-file").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => {
    if (!target.files[0]) return;
    current = new Import(target.files[0]);
    target.value = "";
    current.preview();
  });
  seat.on("seated", () => current?.startAgain());
}
