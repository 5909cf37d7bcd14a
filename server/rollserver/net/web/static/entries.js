// How each kind of event is drawn in the feed. One with no drawing of its own is shown as its text.

import { cardControls } from "./card-actions.js";
import { callCard, recordCard, spokenLine } from "./cards.js";
import { ladderCard, oddsCard } from "./chart.js";
import { avatar, el, listed, tinted } from "./dom.js";
import { seat } from "./game.js";

function talk(event) {
  const who = event.who ?? event.by;
  // On telnet a margin marks a speaker's later lines. Here the speaker's own block does.
  const text = event.text.replace(/\n\| ?/g, "\n");
  const at = text.indexOf(who);
  const words =
    at < 0 || event.to ? text : [text.slice(0, at), tinted(el("b.name", {}, who), who), text.slice(at + who.length)];
  const label = event.to && el("span.label", {}, `Private ${event.event} to ${listed(event.to)}`);
  return el(`div.talk.${event.to ? "private" : event.how}`, {}, avatar(who), el("p", {}, label, words));
}

const room = (event) =>
  el("div.arrival", {}, el("h2", {}, event.name), event.description && el("p", {}, event.description));

/** The server indents what can be typed, and starts most other lines with a label. */
function blockLine(line) {
  if (line.startsWith("  ")) return el("p.example", {}, line.slice(2));
  const [, label, rest] = line.match(/^([A-Z][^:."]{0,70}:(?= |$))?(.*)$/s);
  return el("p", {}, label && el("b", {}, label), rest);
}

function plain(event) {
  if (event.event === "error") return el("p.refusal", {}, event.text);
  if (!event.text.includes("\n")) return el("p.aside", {}, event.text);
  // A document to copy keeps its lines as they are.
  return el("div.block", {}, event.content || event.lines ? event.text : event.text.split("\n").map(blockLine));
}

const record = (event) => recordCard(event, seat.name, cardControls(event));
const call = (event) => callCard(event, cardControls(event));

function reveal(event) {
  if (event.record.event === "call") return plain(event);
  const text = event.text.replace(`: ${spokenLine(event.record)}`, ".").replace("\n", " ");
  return el("div.reveal", {}, plain({ text }), record(event.record));
}

const DRAWINGS = {
  speech: talk,
  page: talk,
  whisper: talk,
  roll: record,
  proof: record,
  call,
  reveal,
  room,
  odds: oddsCard,
  ladder: ladderCard,
};

export function drawEntry(event) {
  try {
    return (DRAWINGS[event.event] ?? plain)(event);
  } catch (error) {
    reportError(error);
    return plain(event); // a roll is never lost to a fault in its card
  }
}
