// A link to a roll or a log, for people who have no account.

import { button } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { seat } from "./game.js";

function copyButton(field) {
  async function copy({ currentTarget }) {
    field.select();
    // A page on plain HTTP has no clipboard, so there the link is left selected.
    const isCopied = await navigator.clipboard?.writeText(field.value).then(
      () => true,
      () => false,
    );
    currentTarget.textContent = isCopied ? "Copied" : "Selected: copy it";
  }
  return button("copy link", "Copy", copy, { kind: "primary" });
}

/** `id` is a receipt, or a scene's. */
export async function openShare(id) {
  const body = el("div.stack", { "aria-live": "polite" }, el("p.muted", {}, "Making a link…"));
  const close = openDialog(`Share ${id}`, body);
  const answer = await seat.query(`+share ${id}`, ["share"]);
  if (!answer.ok) return body.replaceChildren(el("p.refusal", {}, answer.error));
  const field = el("input", { readonly: "", value: answer.events[0].url, "aria-label": "The link" });
  return body.replaceChildren(
    el("p", {}, "Anyone with this link can see what the room saw, with no account."),
    field,
    el("div.buttons", {}, copyButton(field), button("unshare", "Stop sharing", `+unshare ${id}`, { then: close })),
  );
}
