// The room around the feed: who is here, the order of turns, the other rooms, and the calls that wait.

import { callTerms } from "./cards.js";
import { avatar, byId, el, redraw } from "./dom.js";
import { wholeListing } from "./listings.js";

// Long enough to gather a burst of events into one question.
const SETTLE_MS = 100;

const person = (name, note, isActing) =>
  el("li", { "aria-current": isActing && "step" }, avatar(name), el("span", {}, name), el("small", {}, note));

function soon(work) {
  let timer = 0;
  return () => {
    timer ||= setTimeout(() => {
      timer = 0;
      work();
    }, SETTLE_MS);
  };
}

function drawOrder(turns) {
  byId("turns").hidden = !turns?.order.length;
  if (!turns) return;
  byId("round").textContent = turns.acting ? `Round ${turns.round}` : "Initiative";
  redraw(
    byId("order"),
    turns.order.map((each) => person(each.who, String(each.score), each.who === turns.acting)),
  );
}

export function startTable(seat, act) {
  const ask = async (command, kind) => (await seat.query(command, [kind])).events.at(-1);
  let known = new Set();

  function drawRoom(room, online) {
    const roleOf = (name) => online.find((each) => each.name === name)?.role ?? "player";
    const noteOf = (name) =>
      [name === seat.name && "you", roleOf(name) !== "player" && roleOf(name)].filter(Boolean).join(", ");
    const scene = room.scene && `${room.scene.title}${room.scene.logged ? " (logged)" : ""}`;
    known = new Set([...room.players, ...room.npcs]);
    byId("room-name").textContent = room.name;
    byId("room-about").textContent = [room.system, room.locked && "locked", scene].filter(Boolean).join(" · ");
    byId("importing").hidden = roleOf(seat.name) === "player";
    redraw(byId("here"), [
      ...room.players.map((name) => person(name, noteOf(name))),
      ...room.npcs.map((name) => person(name, "NPC")),
    ]);
    seat.emit("company", room);
  }

  function roomChoice(room, here) {
    const about = [room.system, room.locked && "locked", room.online > 0 && `${room.online} online`].filter(Boolean);
    const attributes = {
      type: "button",
      "data-key": room.name,
      "aria-current": room.name === here && "location",
      click: () => act(`+join ${room.name}`),
    };
    return el("li", {}, el("button", attributes, el("span", {}, room.name), " ", el("small", {}, about.join(" · "))));
  }

  function callToAnswer(call) {
    const click = ({ currentTarget: button }) => {
      button.disabled = true;
      byId("feed").focus();
      act(`+answer ${call.id}`).then(() => (button.disabled = false));
    };
    const words = el("span", {}, el("b", {}, call.by), ` calls for ${callTerms(call)}`);
    return el("li", {}, words, el("button.primary", { type: "button", "data-key": call.id, click }, "Answer"));
  }

  const refreshRoom = soon(async () => {
    const [room, who, rooms] = await Promise.all([
      ask("look", "room"),
      wholeListing(seat, "WHO", "who", (page) => page.players),
      wholeListing(seat, "+rooms", "rooms", (page) => page.rooms),
    ]);
    if (!(room && who && rooms)) return;
    drawRoom(room, who);
    redraw(
      byId("rooms"),
      rooms.map((each) => roomChoice(each, room.name)),
    );
    drawOrder(room.scene && (await ask("+init", "initiative")));
  });

  const refreshCalls = soon(async () => {
    const open = await wholeListing(seat, "+calls", "calls", (page) => page.calls);
    if (open) redraw(byId("calls"), open.filter((call) => call.missing.includes(seat.name)).map(callToAnswer));
  });

  // The feed has these kinds all the time. Anything else may have changed the room.
  const routine = new Set([
    "speech",
    "roll",
    "proof",
    "page",
    "whisper",
    "error",
    "odds",
    "text",
    "call",
    "initiative",
  ]);
  seat.on("show", (event) => {
    if (!event.replay && (!routine.has(event.event) || (event.event === "speech" && !known.has(event.who))))
      refreshRoom();
  });
  seat.on("seated", refreshRoom);
  seat.on("room", (room) => (byId("room-name").textContent = room.name));
  seat.on("initiative", drawOrder);
  seat.on("seated call call_closed void scene room", refreshCalls);
  seat.on("roll", (roll) => roll.call && refreshCalls());
  seat.on("unseated", () => ["here", "calls", "rooms", "order"].forEach((id) => byId(id).replaceChildren()));
  byId("views").addEventListener("click", refreshRoom);
}
