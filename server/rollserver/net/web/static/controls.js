// Controls that send commands. One is marked from its first tap until it is answered, and a refusal stands beside it.
//
// Panels are drawn afresh whenever the view changes, so all of this goes by a control's `data-key`, not by its node.

import { el } from "./dom.js";
import { seat } from "./game.js";

const pending = new Set();
let refusal = null; // the latest only, with its key

const withKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

function showRefusal() {
  const control = refusal && withKey(refusal.key);
  if (control && !refusal.node.isConnected) (control.closest(".row, .buttons") ?? control).after(refusal.node);
  return control;
}

export function clearRefusal() {
  refusal?.node.remove();
  refusal = null;
}

/** Shows why a control did nothing. If the control has gone meanwhile, the feed does. */
export function refuse(key, text) {
  clearRefusal();
  refusal = { key, node: el("p.refusal.beside", { role: "alert" }, text) };
  if (showRefusal()?.offsetParent) return refusal.node.scrollIntoView({ block: "nearest" });
  clearRefusal();
  return seat.emit("show", { event: "error", text });
}

/** Runs `work` unless the control is still waiting for its last answer. Resolves to whether it went well. */
export async function whilePending(key, work) {
  if (pending.has(key)) return false;
  clearRefusal();
  pending.add(key);
  withKey(key)?.setAttribute("aria-busy", true);
  const answer = await work().finally(() => pending.delete(key));
  withKey(key)?.removeAttribute("aria-busy");
  if (answer.error) refuse(key, answer.error);
  return answer.ok;
}

export const sendFrom = (key, command, options) => whilePending(key, () => seat.send(command, options));

/** A button that runs a function, or sends a command and then runs `then`. */
export function button(key, label, action, { kind = "", then, ...attributes } = {}) {
  const command = typeof action === "string" && action;
  const click = command ? async () => (await sendFrom(key, command)) && then?.() : action;
  const state = { type: "button", "data-key": key, "aria-busy": pending.has(key), "data-sends": command };
  return el(`button.${kind}`, { ...state, ...attributes, click }, label);
}

/** Draws a panel again, keeping the keyboard's place in it and any refusal. */
export function redraw(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const drawn = el("div", {}, children);
  if (drawn.innerHTML === parent.innerHTML) return; // or a finger that is on its way down would lose its button
  parent.replaceChildren(...drawn.childNodes);
  showRefusal();
  if (focused) withKey(focused)?.focus({ preventScroll: true });
}

seat.on("left", clearRefusal);
