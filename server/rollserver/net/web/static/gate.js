// Logging in, and making a character.

import { byId } from "./dom.js";
import { seat } from "./game.js";

export function startGate() {
  const form = byId("gate-form");
  const { verb, character, password, invitation } = form.elements;
  let registration = "open";

  function adapt() {
    const isNew = verb.value === "create";
    byId("gate-submit").textContent = isNew ? "Create character" : "Log in";
    byId("gate-invitation").hidden = !isNew || registration === "open";
    password.autocomplete = isNew ? "new-password" : "current-password";
  }

  async function submit(event) {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    byId("gate-error").textContent = "";
    const code = byId("gate-invitation").hidden ? "" : invitation.value.trim();
    const name = character.value.replace(/["“”]/g, "").trim();
    const isComplete = name && password.value.trim();
    const refusal = isComplete
      ? await seat.logIn(`${verb.value} "${name}" ${password.value}`, code)
      : "Give a name and a password.";
    form.ariaBusy = "false";
    // The server's advice on what to type is for those who have no form.
    byId("gate-error").textContent = refusal.replace(/ (New here\? )?Type: .*/, "");
  }

  form.addEventListener("change", adapt);
  form.addEventListener("submit", submit);
  seat.on("welcome", (event) => {
    registration = event.registration;
    byId("gate-title").textContent = event.game;
    byId("gate-welcome").textContent = event.welcome || "Roll dice with your table, and prove every roll.";
    adapt();
  });
  seat.on("arriving", () => {
    byId("gate").hidden = true;
    form.reset();
    adapt();
  });
  seat.on("unseated", (why) => {
    byId("gate").hidden = false;
    byId("gate-error").textContent = why;
    character.focus();
  });
}
