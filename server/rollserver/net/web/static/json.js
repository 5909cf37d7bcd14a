// JSON whose whole numbers stay exact. Not every browser shows a reviver a number's source, so the text is read here.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?[0-9][0-9.e+-]*/gi;

/** A whole number as the page holds it: a number where that is exact, and otherwise the string of its digits. */
const exact = (whole) => (Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole));

export function parseExactly(text) {
  const kept = (token) => (/^-?[0-9]+$/.test(token) ? JSON.stringify(exact(token)) : token);
  return JSON.parse(/[0-9]{16}/.test(text) ? text.replace(STRING_OR_NUMBER, kept) : text);
}
