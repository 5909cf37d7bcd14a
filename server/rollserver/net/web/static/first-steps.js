// What a newcomer is offered, until they have a sheet or put it aside.

import { openClaim } from "./account.js";
import { button, redraw } from "./controls.js";
import { byId, el } from "./dom.js";
import { view } from "./game.js";
import { keep, kept } from "./kept.js";
import { openRoll } from "./roll-form.js";
import { openSheetForm } from "./sheet-form.js";

function draw() {
  const [me, sheet] = [view.get("me"), view.get("sheet")];
  const isNew = me && sheet && !Object.keys(sheet.values).length && !view.may("monitor") && !kept.knowsTheWay;
  byId("first-steps").hidden = !isNew;
  if (!isNew) return redraw(byId("first-steps"));
  function putAside() {
    keep({ knowsTheWay: true });
    draw();
  }
  return redraw(
    byId("first-steps"),
    el(
      "div.row",
      {},
      el("p", {}, el("b", {}, `Welcome, ${me.name}.`), " Talk below, or:"),
      button("put aside", "×", putAside, { kind: "plain", "aria-label": "Put this aside" }),
    ),
    el(
      "div.buttons",
      {},
      button("first roll", "Roll", () => openRoll()),
      button("first sheet", "Make a sheet", () => openSheetForm(view.get("sheet"))),
      me.claimable && button("first claim", "Claim game", openClaim),
    ),
  );
}

export const startFirstSteps = () => view.draws(draw);
