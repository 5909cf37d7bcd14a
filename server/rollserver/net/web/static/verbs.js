// What a line's first word means, by the server's table of commands.

import settings from "./settings.js";

const SECRET_VERBS = new Map(Object.entries(settings.secretCommands).map(([verb, isTyped]) => [bare(verb), isTyped]));
const FIRST_WORD = /^([+@/!]*)([a-z]+)(.*)$/is;
const PRIVATE_SWITCH = /^\s*\/(secret|blind|hidden|private|gm|whisper)\b/i;
const DICE_FOR_SOMEONE = /^((dice|check|test)\s+)?\d*d[\d%].*\sto\s/i;
// No name starts so, which makes `tell me more` and `create a diversion` speech.
const NO_NAME = /^\s+(me|us|you|him|her|them|it|an?)([\s,.!?]|$)/i;
const NAMES_AND_EQUALS = /^[\p{L}\p{N}\s,.'’"“”&-]*=/u;

function bare(word) {
  return word.toLowerCase().replace(/^[+@/!]+/, "");
}

/** True if the line itself has a secret, false if only its answer does, and otherwise undefined. */
export function secretIn(line) {
  const verb = bare(line.trim().split(/[\s"“=]/)[0]);
  return SECRET_VERBS.get(verb) ?? SECRET_VERBS.get(verb.split("/")[0]);
}

/** Whether a line that was typed in Say, Pose or OOC is a command. Said aloud, a private one could not be taken back. */
export function isCommand(line) {
  if (line.startsWith(":") || DICE_FOR_SOMEONE.test(line)) return true;
  const [, mark, word, rest] = line.match(FIRST_WORD) ?? [];
  if (!word) return false;
  const verb = word.toLowerCase();
  const isPrivate = settings.privateVerbs.includes(verb);
  const isKnown = isPrivate || settings.verbs.includes(verb);
  if (/[+@/]/.test(mark) || PRIVATE_SWITCH.test(rest)) return true;
  if (isKnown && (mark || /^\/[a-z]{2}/i.test(rest))) return true;
  if (settings.addressedVerbs.includes(verb)) return /\sto\s|^\s+\/[a-z]/i.test(rest);
  if (!(isPrivate || secretIn(verb)) || !/^[\s="“]/.test(rest)) return false;
  return verb === "password" || NAMES_AND_EQUALS.test(rest) || !NO_NAME.test(rest);
}
