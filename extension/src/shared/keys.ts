/** From a chord such as `Control+s` to the fields of a key event, on a US layout. */

export interface Stroke {
  key: string;
  code: string;
  keyCode: number;
  /** What the key types; empty for a command. */
  text: string;
  altKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
}

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`F${at + 1}`, 112 + at])),
};

const ALIASES = new Map([
  ...Object.keys(NAMED).map((name) => [name.toLowerCase(), name] as const),
  ...["Up", "Down", "Left", "Right"].map((way) => [way.toLowerCase(), `Arrow${way}`] as const),
  ["esc", "Escape"],
  ["return", "Enter"],
  ["del", "Delete"],
  ["space", " "],
]);

// Each key's plain and shifted character.
const SIGNS: [characters: string, code: string, keyCode: number][] = [
  [" ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
  ...[...")!@#$%^&*("].map((sign, digit): [string, string, number] => [
    `${digit}${sign}`,
    `Digit${digit}`,
    48 + digit,
  ]),
];

const MODIFIERS = new Map<string, "altKey" | "ctrlKey" | "metaKey" | "shiftKey">([
  ["alt", "altKey"],
  ["option", "altKey"],
  ["control", "ctrlKey"],
  ["ctrl", "ctrlKey"],
  ["meta", "metaKey"],
  ["cmd", "metaKey"],
  ["command", "metaKey"],
  ["shift", "shiftKey"],
]);

export const ON_MAC = navigator.userAgent.includes("Macintosh");
export const SELECT_ALL = ON_MAC ? "Meta+a" : "Control+a";

/** Null if the chord names no key. */
export function strokeOf(chord: string): Stroke | null {
  const parts = chord.split(/\+(?=.)/);
  const last = parts.pop() ?? "";
  const held = { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false };
  for (const part of parts) {
    const modifier = MODIFIERS.get(part.trim().toLowerCase());
    if (!modifier) return null;
    held[modifier] = true;
  }
  let key = ALIASES.get(last.trim().toLowerCase()) ?? (last.trim() || last);
  const command = held.altKey || held.ctrlKey || held.metaKey;
  if ([...key].length !== 1) {
    if (!Object.hasOwn(NAMED, key)) return null;
    return {
      key,
      code: key,
      keyCode: NAMED[key] ?? 0,
      text: key === "Enter" && !command ? "\r" : "",
      ...held,
    };
  }
  if (/^[a-z]$/i.test(key)) {
    const upper = key.toUpperCase();
    // People write Control+S for the chord without Shift.
    if (!command && key === upper) held.shiftKey = true;
    key = held.shiftKey ? upper : key.toLowerCase();
    return { key, code: `Key${upper}`, keyCode: upper.charCodeAt(0), text: command ? "" : key, ...held };
  }
  const [characters, code, keyCode] = SIGNS.find(([pair]) => pair.includes(key)) ?? ["", "", 0];
  if (characters[1] === key) held.shiftKey = true;
  return { key, code, keyCode, text: command ? "" : key, ...held };
}
