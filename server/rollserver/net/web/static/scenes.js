// This room's scene, and the scenes that run elsewhere.

import { button, redraw } from "./controls.js";
import { confirmThen, openForm, openMenu } from "./dialogs.js";
import { byId, el } from "./dom.js";
import { textField, tickField } from "./fields.js";
import { seat, view } from "./game.js";
import { openLogs } from "./logs.js";
import { readScene } from "./replays.js";
import { openInitiative } from "./roll-form.js";

function openNewScene() {
  openForm({
    title: "Start a scene",
    fields: [
      textField("title", "Title", { required: "", hint: "Whoever starts a scene runs its NPCs, calls and turns." }),
      tickField("isLogged", "Keep a log", { checked: "" }),
    ],
    submit: "Start",
    command: ({ title, isLogged }) => `+scene/start${isLogged ? "" : "/nolog"} ${title}`,
  });
}

function openScene(scene) {
  const isHere = scene.id === view.get("room")?.scene?.id;
  const isRunner = isHere && view.may("runner");
  const end = () =>
    confirmThen(`End ${scene.title}`, "Its NPCs, calls and turn order go. Its log stays.", "End it", "+scene/end");
  openMenu(scene.title, [
    !isHere && ["Go there", `+join ${scene.room}`],
    scene.following ? ["Stop following", `+scene/unfollow ${scene.id}`] : ["Follow", `+scene/follow ${scene.id}`],
    scene.logged && ["Read", () => readScene(scene)],
    isRunner && scene.logged && (scene.paused ? ["Resume the log", "+log/resume"] : ["Pause the log", "+log/pause"]),
    isRunner && ["End the scene", end],
  ]);
}

function choice(scene, here) {
  const about = [scene.room, `run by ${scene.runner}`, scene.following && "following"].filter(Boolean).join(" · ");
  const open = () => openScene(view.all("scenes").find(({ id }) => id === scene.id) ?? scene);
  const label = [el("span", {}, scene.title), " ", el("small", {}, about)];
  return el(
    "li",
    {},
    button(`scene ${scene.id}`, label, open, { "aria-current": scene.id === here?.id && "location" }),
  );
}

function draw() {
  const here = view.get("room")?.scene;
  redraw(
    byId("scenes"),
    view.all("scenes").map((scene) => choice(scene, here)),
  );
  redraw(
    byId("scene-controls"),
    here ? button("initiative", "Roll initiative", openInitiative) : button("new scene", "Start a scene", openNewScene),
    button("logs", "Logs", openLogs),
  );
}

export function startScenes() {
  view.draws(draw);
  seat.on("seated", () => view.add("scenes", "+scenes/open"));
}
