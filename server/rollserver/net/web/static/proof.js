// What a receipt opens.

import { callCard, recordCard } from "./cards.js";
import { checksOf } from "./checks.js";
import { openDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { seat } from "./game.js";

function ownCheck(record, receipt) {
  const checks = checksOf(record, receipt);
  if (!checks.length) return null;
  const holds = checks.every(([, isTrue]) => isTrue);
  const lines = checks.map(([claim, isTrue]) => el("li", {}, isTrue ? `✓ ${claim}` : `✗ Not true: ${claim}`));
  const title = holds ? "Checked in this browser" : "This browser’s check FAILED";
  return el(`div.check.${holds ? "good" : "bad"}`, {}, el("b", {}, title), el("ul", {}, lines));
}

/** The server's account, whose lines after the first read `Label: value`. */
function account(text) {
  const [first, ...lines] = text.split("\n");
  const entries = lines.map((line) => {
    const [, label = "", value] = line.match(/^(?:([^:]+): )?(.*)$/);
    return [
      el("dt", {}, label === "Check" ? "Server’s check" : label),
      el(/^[0-9a-f]{64}/.test(value) ? "dd.hash" : "dd", {}, value),
    ];
  });
  return [el("p", {}, first), el("dl", {}, entries)];
}

export async function openProof(id) {
  const body = el("div.stack.proof", { "aria-live": "polite" }, el("p.muted", {}, "Looking it up…"));
  openDialog(`Receipt ${id}`, body);
  const answer = await seat.query(`+verify ${id}`, ["roll", "proof", "call", "receipt"]);
  if (!answer.ok) return body.replaceChildren(el("p.error", {}, answer.error));
  const [record, receipt] = answer.events;
  const card = record.event === "call" ? callCard(record) : recordCard(record, seat.name);
  return body.replaceChildren(...[card, ownCheck(record, receipt), ...account(receipt.text)].filter(Boolean));
}
