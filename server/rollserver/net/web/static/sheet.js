// The player's sheet, where a tap becomes the command that they could have typed.

import { die } from "./dice.js";
import { byId, el, redraw } from "./dom.js";
import { wholeListing } from "./listings.js";

const TRAY = [4, 6, 8, 10, 12, 20, 100];
const USUAL = { step: 1, against: "Nobody", hint: "" };
const SYSTEMS = {
  argo: { against: "A name, or level 10", hint: "+1 makes it easier." },
  pool: { against: "Difficulty 8, or a name", hint: "+1 makes it harder.", pairs: true },
  chronicle: { against: "9, hard, or Guard’s Awareness", hint: "The modifier also takes +1B or -1D." },
  d100: { against: "Guard’s Awareness", hint: "+10 makes it easier. It also takes easy or hard.", step: 10 },
};
const AUDIENCES = { "": "The room", "/secret": "Secret", "/blind": "Blind" };

const option = (value, label = value) => el("option", { value }, label);
// A # would start a reason, which swallows the audience that follows it and leaves the roll public.
const typed = (input) => input.value.replace(/[#"“”]/g, "").trim();

function refill(select, options) {
  const chosen = select.value;
  select.replaceChildren(...options);
  if (options.some((each) => each.value === chosen)) select.value = chosen;
}

export function startSheet(seat, act) {
  const terms = byId("terms");
  const { verb, modifier, audience, against, attribute } = terms.elements;
  let system = "";
  let people = [];
  const rules = () => ({ ...USUAL, ...SYSTEMS[system] });

  function signed() {
    const text = typed(modifier).replace("−", "-");
    return /^[-+]?0*$/.test(text) ? "" : text.replace(/^(?=[0-9])/, "+");
  }

  function send(action, subject) {
    const isOdds = action === "+odds";
    const switches = !isOdds && audience.value[0] === "/" ? audience.value : "";
    const to = !isOdds && audience.value && !switches ? ` to "${audience.value}"` : "";
    act(`${action}${switches} ${subject}${to}`);
  }

  function tapTrait(trait, isPaired) {
    if (verb.value === "+prove") return send("+prove", `"${trait}"`);
    const subject = isPaired && attribute.value ? `"${attribute.value}"+"${trait}"` : `"${trait}"`;
    return send(verb.value, subject + (typed(against) && ` vs ${typed(against)}`) + (signed() && ` at ${signed()}`));
  }

  function traitButton({ trait, text }, isPaired) {
    const [, level, note] = text.match(/^(.*?)(?: \((.*)\))?$/);
    const isEmpty = rules().pairs && (isPaired ? !attribute.value : level === "0"); // there would be no dice to roll
    const attributes = {
      type: "button",
      "data-key": trait,
      disabled: isEmpty && "",
      click: () => tapTrait(trait, isPaired),
    };
    return el(
      "button.trait",
      attributes,
      el("span", {}, trait, note && el("small", {}, ` ${note}`)),
      " ",
      el("b", {}, level),
    );
  }

  function draw(sheet) {
    const attributes = rules().pairs ? sheet.groups[0].traits.filter(({ text }) => text !== "0") : [];
    refill(
      attribute,
      attributes.map(({ trait, text }) => option(trait, `${trait} ${text}`)),
    );
    byId("pairing").hidden = !attributes.length;
    byId("editing").hidden = sheet.approved;
    const groups = sheet.groups.map(({ heading, traits }, index) => {
      const buttons = traits.map((each) => traitButton(each, rules().pairs && index > 0));
      return el("section", {}, el("h2", {}, heading), el("div.traits", {}, buttons));
    });
    const notes = [
      ...sheet.standing.map((each) => `${each.name} ${each.modifier} applies to every test.`),
      sheet.approved && "This sheet is approved, so only a monitor can change it.",
      !Object.keys(sheet.values).length && `Nothing is set on your ${sheet.system} sheet yet.`,
    ];
    redraw(byId("traits"), [...groups, ...notes.map((note) => note && el("p.muted.small", {}, note))]);
  }

  async function refresh() {
    // The sheet is asked for last, so that a slow listing never leaves an older sheet drawn over a newer.
    const skills = await wholeListing(seat, "+skills", "skills", (page) => Object.values(page.groups).flat());
    const [sheet] = (await seat.query("+sheet", ["sheet"])).events;
    if (!sheet || !skills) return;
    if (sheet.system !== system) modifier.value = against.value = ""; // they mean other things there
    system = sheet.system;
    against.placeholder = rules().against;
    byId("terms-hint").textContent = `Tap a trait. ${rules().hint}`;
    byId("catalogue").replaceChildren(...skills.map((name) => option(name.replace(/ \(.*/, ""))));
    draw(sheet);
  }

  function listAudiences() {
    // Someone who has left stays chosen, or the next roll would fall back to the whole room.
    const names = new Set(
      [...people, audience.value].filter((who) => who !== seat.name && !Object.hasOwn(AUDIENCES, who)),
    );
    const fixed = Object.entries(AUDIENCES).map(([value, label]) => option(value, label));
    refill(audience, [...fixed, ...[...names].map((who) => option(who, `Only ${who}`))]);
    terms.classList.toggle("is-private", Boolean(audience.value));
  }

  function step(direction) {
    const value = (Number(signed()) || 0) + direction * rules().step;
    modifier.value = value > 0 ? `+${value}` : value || "";
  }

  async function setTrait(event) {
    event.preventDefault();
    const { trait, level } = event.target.elements;
    const answer = await seat.send(`+sheet/set me=${trait.value} ${level.value}`);
    byId("edit-error").textContent = answer.error ?? "";
    if (answer.ok) event.target.reset();
    trait.focus();
  }

  for (const sides of TRAY) {
    const click = () => send(verb.value === "+odds" ? "+odds" : "+roll", `1d${sides}${signed()}`);
    byId("tray").append(
      el("button.plain", { type: "button", "aria-label": `${sides}-sided die`, title: `d${sides}`, click }, die(sides, sides)),
    );
  }
  terms.addEventListener("submit", (event) => event.preventDefault());
  audience.addEventListener("change", listAudiences);
  byId("lower").addEventListener("click", () => step(-1));
  byId("raise").addEventListener("click", () => step(1));
  byId("edit").addEventListener("submit", setTrait);
  seat.on("seated room room_changed skill_added import import_undone", refresh);
  seat.on("sheet_changed", (event) => event.who === seat.name && refresh());
  seat.on("company", (room) => {
    people = room.players;
    byId("opponents").replaceChildren(
      ...[...room.players, ...room.npcs].filter((who) => who !== seat.name).map((who) => option(who)),
    );
    listAudiences();
  });
  seat.on("unseated", () => {
    terms.reset();
    byId("traits").replaceChildren();
  });
}
