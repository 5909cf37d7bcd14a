// Things that the player asks to read again, such as +recap or a scene. They go in the dialog, so the feed has no doubles.

import { button, refuse } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { el } from "./dom.js";
import { drawEntry } from "./entries.js";
import { seat } from "./game.js";

const drawn = (events) => events.filter((event) => event.text).map(drawEntry);

/** Shows the end of a scene, with a button for what came before. */
export async function readScene({ id, title }) {
  const list = el("div.entries");
  const earlier = button("earlier posts", "Show earlier", () => fetchPage(), { hidden: "" });
  let before;
  async function fetchPage() {
    const takes = (event) => event.replay || event.event === "history";
    const answer = await seat.query(`+history${before ? ` before ${before}` : ""} in ${id}`, takes);
    if (!answer.ok) return refuse("earlier posts", answer.error);
    const page = answer.events.pop();
    list.prepend(...drawn(answer.events));
    [before, earlier.hidden] = [page.before, !page.more];
    const hasUnread = answer.events.some((event) => event.cursor === page.unread);
    return hasUnread && seat.query(`+recap/clear ${id}`, ["recap"]);
  }
  openDialog(title, earlier, list);
  await fetchPage();
  list.lastElementChild?.scrollIntoView({ block: "end" });
}

export function startReplays() {
  let replayed = [];
  seat.on("replayed", (event) => replayed.push(event));
  seat.on("recap history resumed", (closing) => {
    if (replayed.length)
      openDialog("Recap", el("div.entries", {}, drawn(replayed)), el("p.muted.small", {}, closing.text));
    replayed = [];
  });
  seat.on("left", () => (replayed = []));
}
