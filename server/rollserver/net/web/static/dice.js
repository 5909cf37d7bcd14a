// Dice as they lie on the table.

import { el, svg } from "./dom.js";

const OUTLINES = {
  4: "20,2 39,36 1,36",
  8: "20,1 39,20 20,39 1,20",
  10: "20,1 38,17 35,28 20,39 5,28 2,17",
  12: "20,1 39,15 32,38 8,38 1,15",
  20: "20,1 37,10 37,30 20,39 3,30 3,10",
};
// Places on a three-by-three grid.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const LONGEST_FACE = 3;

/** `colour` tells one pool's dice from another's. */
export function die({ face, sides, fates = [], symbol }, colour = 0) {
  const text = (symbol ?? String(face)).replace(/^-/, "−");
  const data = { "data-face": face, "data-state": fates.join(" "), "data-colour": colour > 0 && colour % 4 };
  if (text.length > LONGEST_FACE) return el("span.die.long", data, text);
  const outline = OUTLINES[sides]
    ? svg("polygon", { points: OUTLINES[sides] })
    : svg("rect", { x: 2, y: 2, width: 36, height: 36, rx: sides === 100 ? 18 : 8 });
  const pip = (place) => svg("circle", { cx: 11 + (place % 3) * 9, cy: 11 + Math.floor(place / 3) * 9, r: 3.3 });
  const pips = sides === 6 && symbol === undefined && PIPS[face]?.map(pip);
  const marks = pips || svg("text", { x: 20, y: sides === 4 ? 25 : 21 }, text);
  return svg("svg", { class: "die", "aria-hidden": true, viewBox: "0 0 40 40", ...data }, outline, marks);
}

const operator = (text) =>
  el(
    "span.operator",
    {},
    text.replace(/(?<=^| )[-*](?= |$)/g, (sign) => (sign === "*" ? "×" : "−")),
  );

/** One throw of a side, with its total. Where it has several pools, each but the first is named before its dice. */
export function diceRow({ items, total, success }) {
  const pools = [...new Set(items.filter((item) => item.sides).map((item) => item.pool))];
  const drawn = items.map((item, index) => {
    if (typeof item === "string") return operator(item);
    const colour = pools.indexOf(item.pool);
    const isNamed = item.pool && pools.length > 1 && items[index - 1]?.pool !== item.pool;
    return [isNamed && el("span.pool-name", {}, item.pool), die(item, colour)];
  });
  const isOwnTotal = items.length === 1 && items[0].face === total;
  const sum = total !== undefined && !isOwnTotal && el("span.total", { "data-success": String(success) }, total);
  return el("div.dice", {}, drawn, sum);
}
