// The line that takes every command, and its history.

import { byId } from "./dom.js";
import { isCommand, secretIn } from "./verbs.js";

const LINES_REMEMBERED = 200;
const HINTS = {
  "": "+roll 3d6, or help",
  "say ": "Say something",
  "pose ": "does something",
  "ooc ": "Out of character",
};

/** A slip of the finger in `connect` leaves the password in the line all the same. */
function mayHoldSecret(answer) {
  const offered = answer.code === "unknown_command" && answer.error.match(/Did you mean (.*)\?/);
  return Boolean(offered) && offered[1].split(/,? or |, /).some(secretIn);
}

export function startComposer(seat, feed) {
  const [line, manner] = [byId("line"), byId("manner")];
  let history = [];
  let place = 0;
  let draft = "";

  const command = () => {
    const typed = line.value.trim();
    return isCommand(typed) ? typed : manner.value + typed;
  };

  function adapt() {
    line.classList.toggle("masked", /\S\s/.test(line.value) && secretIn(command()) === true);
    byId("composer").classList.toggle("is-typing", Boolean(line.value) && place === history.length);
    line.placeholder = HINTS[manner.value];
    line.spellcheck = Boolean(manner.value);
    line.autocapitalize = manner.value === "say " ? "sentences" : "none";
  }

  function put(text) {
    line.value = text;
    adapt();
  }

  function recall(step) {
    if (place === history.length) draft = line.value;
    place = Math.max(0, Math.min(history.length, place + step));
    // A line comes back with the manner that it was sent in, or a command could be recalled as speech.
    if (history[place]) manner.value = history[place].manner;
    put(history[place]?.typed ?? draft);
    line.focus();
  }

  async function submit(event) {
    event.preventDefault();
    const entry = { typed: line.value.trim(), manner: manner.value };
    if (!entry.typed) return;
    const [sent, isSecret] = [command(), secretIn(command()) !== undefined];
    if (!isSecret) history = [...history.filter(({ typed }) => typed !== entry.typed), entry].slice(-LINES_REMEMBERED);
    place = history.length;
    put("");
    line.focus();
    feed.follow();
    if (mayHoldSecret(await seat.send(sent, { isSecret }))) {
      history = history.filter((each) => each !== entry);
      place = history.length;
    }
  }

  byId("composer").addEventListener("submit", submit);
  byId("composer").addEventListener("input", adapt);
  byId("recall").addEventListener("click", () => recall(-1));
  line.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    recall(step);
  });
  seat.on("unseated", () => {
    [history, place, draft, manner.value] = [[], 0, "", ""];
    put("");
  });
  adapt();
}
