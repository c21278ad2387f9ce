const LANGUAGES = ["en", "de", "es", "fr", "zh", ...navigator.languages];
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const NICKNAMES: Record<string, string[]> = {
  US: ["USA", "United States of America"],
  GB: ["UK", "Great Britain"],
};

/** A country's names in other languages, and its code, for lists that don't use the user's name for it. */
export function otherNamesOf(country: string): string[] {
  const namers = LANGUAGES.map(
    (language) => new Intl.DisplayNames(language, { type: "region", fallback: "none" }),
  );
  const isIt = (name: string) => name.localeCompare(country.trim(), "en", { sensitivity: "base" }) === 0;
  for (const code of LETTERS.flatMap((first) => LETTERS.map((second) => first + second))) {
    const names = namers.flatMap((namer) => namer.of(code) ?? []);
    const all = [...new Set([...names, ...(NICKNAMES[code] ?? []), code])];
    // A retired code, such as DD, stands for today's country too.
    const isCurrent = names.length > 0 && new Intl.Locale(`und-${code}`).region === code;
    if (isCurrent && all.some(isIt)) return all.slice(-20);
  }
  return [];
}
