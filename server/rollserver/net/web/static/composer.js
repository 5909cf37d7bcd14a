// The box that takes talk and every command. It grows, keeps its draft, and remembers earlier lines.

import { byId, el } from "./dom.js";
import { asOneLine, quoted } from "./fields.js";
import { seat, view } from "./game.js";
import { keep, kept } from "./kept.js";
import { asRoll, isCommand, secretIn } from "./verbs.js";

const LINES_REMEMBERED = 200;
const MANNERS = {
  say: { prefix: "say ", hint: "Say something" },
  pose: { prefix: "pose ", hint: "does something" },
  emit: { prefix: "@emit ", hint: "Tell what happens" },
  ooc: { prefix: "ooc ", hint: "Out of character" },
  command: { prefix: "", hint: "+roll 3d6, or help" },
};
// An NPC speaks with " and poses with :.
const NPC_MARKS = { say: '"', pose: ":" };

const [line, manner, voice] = [byId("line"), byId("manner"), byId("voice")];
let history = [];
let place = 0;
let draft = "";

function command() {
  const typed = asOneLine(line.value);
  if (asRoll(typed)) return asRoll(typed);
  if (isCommand(typed)) return typed;
  if (kept.voice && manner.value in NPC_MARKS) return `+as ${quoted(kept.voice)}=${NPC_MARKS[manner.value]}${typed}`;
  return MANNERS[manner.value].prefix + typed;
}

const isTalk = () => manner.value !== "command" && !asRoll(line.value.trim()) && !isCommand(line.value.trim());

/** A slip of the finger in `connect` leaves the password in the line all the same. */
function mayHoldSecret(answer) {
  const offered = answer.code === "unknown_command" && answer.error.match(/Did you mean (.*)\?/);
  return Boolean(offered) && offered[1].split(/,? or |, /).some(secretIn);
}

function adapt() {
  const isSecret = secretIn(command()) === true;
  line.classList.toggle("masked", isSecret && /\S\s/.test(line.value));
  line.placeholder = MANNERS[manner.value].hint;
  line.spellcheck = manner.value !== "command" && !isSecret;
  line.autocapitalize = ["pose", "command"].includes(manner.value) ? "none" : "sentences";
  line.style.height = "auto";
  if (line.value) line.style.height = `${line.scrollHeight}px`;
  keep({ draft: isSecret ? "" : line.value, manner: manner.value });
}

function put(text) {
  line.value = text;
  adapt();
}

/** Until it is called with nothing, what is said and posed is this NPC's. */
export function speakAs(npc) {
  keep({ voice: npc });
  voice.hidden = !npc;
  const stop = el("button.plain", { type: "button", click: () => speakAs() }, "Stop");
  voice.replaceChildren(el("span", {}, "Speaking as ", el("b", {}, npc)), stop);
  if (npc && !(manner.value in NPC_MARKS)) manner.value = "say";
  adapt();
}

function recall(step) {
  if (place === history.length) draft = line.value;
  place = Math.max(0, Math.min(history.length, place + step));
  // A line comes back with the manner that it was sent in, or a command could be recalled as speech.
  if (history[place]) manner.value = history[place].manner;
  put(history[place]?.typed ?? draft);
}

async function submit(event) {
  event.preventDefault();
  const entry = { typed: line.value.trim(), manner: manner.value };
  if (!entry.typed) return;
  const [sent, isSecret, wasTalk] = [command(), secretIn(command()) !== undefined, isTalk()];
  if (!isSecret) history = [...history.filter(({ typed }) => typed !== entry.typed), entry].slice(-LINES_REMEMBERED);
  place = history.length;
  put("");
  line.focus();
  seat.emit("acted");
  const answer = await seat.send(sent, { isSecret });
  if (answer.error) seat.emit("show", { event: "error", text: answer.error });
  if (mayHoldSecret(answer)) {
    history = history.filter((each) => each !== entry);
    place = history.length;
  } else if (answer.error && wasTalk && !line.value) {
    put(entry.typed); // a refused post may have taken an hour to write
  }
}

function pressed(event) {
  if (event.isComposing) return;
  // A touch keyboard has no Shift+Enter, so there Enter starts a new line of talk and the button sends.
  const isWriting = matchMedia("(pointer: coarse)").matches && isTalk();
  if (event.key === "Enter" && !event.shiftKey && !isWriting) submit(event);
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const isUntouched = !line.value || line.value === history[place]?.typed;
  if (step && isUntouched) {
    event.preventDefault();
    recall(step);
  }
}

function restore() {
  manner.value = kept.manner ?? "say";
  line.value = kept.draft ?? "";
  speakAs(kept.voice);
}

export function startComposer() {
  byId("composer").addEventListener("submit", submit);
  byId("composer").addEventListener("input", adapt);
  line.addEventListener("keydown", pressed);
  seat.on("seated", adapt); // a hidden box has no height to measure
  seat.on("unseated", () => {
    [history, place, draft] = [[], 0, ""];
    restore();
  });
  view.draws(() => view.get("me") && kept.voice && !view.may("runner") && speakAs());
  restore();
}
