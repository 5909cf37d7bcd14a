// A monitor's way to any sheet: those that wait for approval, and anyone's by name.

import { button, redraw } from "./controls.js";
import { openDialog, submitButton } from "./dialogs.js";
import { byId, el } from "./dom.js";
import { textField } from "./fields.js";
import { seat, view } from "./game.js";
import { wholeListing } from "./listings.js";
import { showSheetOf } from "./sheet.js";

async function openByName() {
  const [players, npcs] = await Promise.all([
    wholeListing(seat, "+roster", "roster", (page) => page.characters),
    wholeListing(seat, "+npcs", "npcs", (page) => page.npcs),
  ]);
  function submit(event) {
    event.preventDefault();
    showSheetOf(event.target.elements.who.value.trim());
    close();
  }
  const suggestions = [...(players ?? []), ...(npcs ?? [])].map(({ name }) => name);
  const field = textField("who", "Whose", { required: "", autofocus: "", suggestions });
  const close = openDialog(
    "Open a sheet",
    el("form.fields", { submit }, field, el("div.buttons", {}, submitButton("open", "Open"))),
  );
}

function waitingSheet({ who, system }) {
  const label = [el("span", {}, who), " ", el("small", {}, `${system} · waits for approval`)];
  return el(
    "li",
    {},
    button(`queued ${who} ${system}`, label, () => showSheetOf(who, system)),
  );
}

function draw() {
  const isMonitor = view.may("monitor");
  byId("sheets-part").hidden = !isMonitor;
  view.add("queue", isMonitor ? "+sheet/queue" : "");
  redraw(byId("queue"), view.all("queue", (page) => page.sheets).map(waitingSheet));
}

export function startApprovals() {
  view.draws(draw);
  byId("open-sheet").addEventListener("click", openByName);
}
