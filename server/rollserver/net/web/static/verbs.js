// What a line's first word means, by the server's table of commands.

import settings from "./settings.js";

const SECRET_VERBS = new Map(Object.entries(settings.secretCommands).map(([verb, isTyped]) => [bare(verb), isTyped]));
const FIRST_WORD = /^([+@/!]*)([a-z]+)(.*)$/is;
const STRAY_MARK = /^[+@/!]+\s+/;
const PRIVATE_SWITCH = /^\s*\/(secret|blind|hidden|private|gm|whisper)\b/i;
const DICE = /^\s*\d*d[\d%]/i;
// `d20+3` or `2d6 # damage`, but not `d20s are round`.
const BARE_DICE = /^\d*d(\d+|%|f)(?:[a-z]{1,2}\d+|adv|dis|!+)*(?:\s*[-+*/<>=#].*|\s+(vs|dc|ac) \d+)?$/is;
const SMILEY = /^:['-]?([()\]|/\\]|[DPpOo3]+(\s|$))/;
const DICE_FOR_SOMEONE = /^[+@/!]*((dice|check|test)\s+)?\d*d[\d%].*\bto\b/i;
// These make `tell me more` and `create a diversion` speech. With a capital, one may be somebody's name.
const NO_NAME = /^\s+(me|us|you|him|her|them|it|a)([\s,.!?]|$)/;
const NAMES_AND_EQUALS = /^[:/]?[\p{L}\p{M}\p{N}\s,._'’"“”&-]*=/u;

function bare(word) {
  return word.toLowerCase().replace(/^[+@/!]+/, "");
}

/** True if the line itself has a secret, false if only its answer does, and otherwise undefined. */
export function secretIn(line) {
  const [verb] = bare(line.trim().replace(STRAY_MARK, "")).match(/^[a-z/]*/);
  return SECRET_VERBS.get(verb) ?? SECRET_VERBS.get(verb.split("/")[0]);
}

/** The line as a roll, if it is dice and nothing else. */
export const asRoll = (typed) => (BARE_DICE.test(typed) ? `+roll ${typed}` : undefined);

/** Whether a line typed in Say, Pose or OOC is a command. In doubt it is, since speech cannot be taken back. */
export function isCommand(typed) {
  const line = typed.replace(STRAY_MARK, "");
  if ((typed.startsWith(":") && !SMILEY.test(typed)) || DICE_FOR_SOMEONE.test(line)) return true;
  if (/^(help( [+@]\S+)?|WHO|QUIT|LOGOUT)$/.test(typed)) return true;
  const [, mark, word, rest] = line.match(FIRST_WORD) ?? [];
  if (!word) return false;
  const verb = word.toLowerCase();
  const isPrivate = settings.privateVerbs.includes(verb);
  const isKnown = isPrivate || settings.verbs.includes(verb);
  if (/[+@/]/.test(mark) || PRIVATE_SWITCH.test(rest)) return true;
  if (isKnown && (mark || /^\/[a-z]{2}/i.test(rest))) return true;
  if (settings.addressedVerbs.includes(verb)) return DICE.test(rest) || /\bto\b|^\s+\/[a-z]/i.test(rest);
  if (!isPrivate && !secretIn(verb)) return false;
  // An old password may be any word, and may follow with no space.
  if (verb === "password") return /^[\s\d="“#]/.test(rest) || rest.includes("=");
  return NAMES_AND_EQUALS.test(rest) || (/^(:?\s|["“])/.test(rest) && !NO_NAME.test(rest));
}
