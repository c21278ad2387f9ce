/** Which of many texts the goal's words point at. */

const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const MAX_WORDS = 64;

function strength(text: string, word: string): number {
  let best = 0;
  for (
    let at = text.indexOf(word), tries = 0;
    at >= 0 && tries < 8;
    at = text.indexOf(word, at + 1), tries++
  ) {
    const joined = [text[at - 1], text[at + word.length]].filter((side) => side && WORD_CHARACTER.test(side));
    if (!joined.length) return 1;
    best = Math.max(best, joined.length === 1 ? 0.4 : 0.2);
  }
  return best;
}

/** A score per text. A word counts for more the fewer texts have it, so "order 9876" finds one row. */
export function matchScores(texts: string[], words: string[]): number[] {
  const scores = texts.map(() => 0);
  const lowered = words.length ? texts.map((text) => text.toLowerCase()) : [];
  for (const word of new Set(words.slice(0, MAX_WORDS).map((one) => one.trim().toLowerCase()))) {
    if (!word) continue;
    const strengths = lowered.map((text) => strength(text, word));
    const rarity = Math.log(texts.length / strengths.reduce((sum, one) => sum + one, 0));
    strengths.forEach((one, at) => {
      if (one) scores[at] = (scores[at] ?? 0) + one * rarity;
    });
  }
  return scores;
}

/** The positions of the best matches, best first. */
export function bestMatches(texts: string[], words: string[], limit: number): number[] {
  return matchScores(texts, words)
    .flatMap((score, at) => (score > 0.05 ? [{ score, at }] : []))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ at }) => at);
}
