/** Site rules. A pattern is an origin, or `*.example.com` for a domain and all below it on any port. */

export type SiteRule = "allow" | "ask" | "block";
export type SiteRules = Record<string, SiteRule>;

const ANY_HOST_UNDER = "*.";
const STRICTEST_FIRST = ["block", "ask", "allow"] as const;

/** The origin of an http(s) URL, without the trailing dot that would dodge a rule; otherwise null. */
export function originOf(url: string): string | null {
  if (!URL.canParse(url)) return null;
  const { protocol, hostname, port } = new URL(url);
  if (protocol !== "http:" && protocol !== "https:") return null;
  return `${protocol}//${hostname.replace(/\.$/, "")}${port && `:${port}`}`;
}

/** An origin as people read it. Only `https://` is dropped, so that plain http stands out. */
export function siteName(origin: string): string {
  return origin.replace(/^https:\/\//, "");
}

/** The pattern for what a person typed, or null. A bare name is read narrowly to allow, broadly to restrict. */
export function parsePattern(typed: string, rule: SiteRule): string | null {
  const text = typed.trim();
  const wildcard = text.startsWith(ANY_HOST_UNDER);
  const address = wildcard ? text.slice(ANY_HOST_UNDER.length) : text;
  const bare = !address.includes("://");
  const origin = /[\s*]/.test(address) ? null : originOf(bare ? `https://${address}` : address);
  if (!origin || (wildcard && !bare)) return null;
  const { hostname } = new URL(origin);
  if (/[,;]/.test(hostname)) return null;
  return wildcard || (bare && rule !== "allow") ? ANY_HOST_UNDER + hostname : origin;
}

/** The sites in what a person typed. Words that are no list of addresses, such as "my bank", stay one. */
export function sitesIn(typed: string): string[] {
  const parts = typed.split(/[\s,;]+/).filter(Boolean);
  return parts.length && parts.every((part) => /[.:]|^localhost$/i.test(part)) ? parts : [typed];
}

const withoutWww = (name: string): string => name.replace(/(^|^\*\.|\/\/)www\./, "$1");

/** To ask or block, a name with `www.` and one without are the same site. */
function expression(pattern: string, rule: SiteRule): string {
  const literal = (text: string) => text.replace(/[^\w]/g, "\\$&");
  const host = (name: string) => (rule === "allow" ? literal(name) : `(www\\.)?${literal(withoutWww(name))}`);
  if (pattern.startsWith(ANY_HOST_UNDER)) {
    const domain = pattern.slice(ANY_HOST_UNDER.length);
    return `https?://([^/]*\\.${literal(domain)}|${host(domain)})\\.?(:\\d+)?`;
  }
  const { protocol, hostname, port } = new URL(pattern);
  return `${protocol}//${host(hostname)}\\.?${port && `:${port}`}`;
}

/** The source of a regular expression for the origins under one rule, or null if there are none. */
export function originsUnder(rules: SiteRules, rule: SiteRule): string | null {
  const patterns = Object.keys(rules).filter((pattern) => rules[pattern] === rule);
  return patterns.length ? `^(${patterns.map((pattern) => expression(pattern, rule)).join("|")})$` : null;
}

/** The strictest rule that covers an origin. */
export function ruleFor(rules: SiteRules, origin: string): SiteRule | null {
  const covers = (rule: SiteRule) => {
    const source = originsUnder(rules, rule);
    return source !== null && new RegExp(source).test(origin);
  };
  return STRICTEST_FIRST.find(covers) ?? null;
}

/** The pattern of a stricter rule that leaves this one without effect. */
export function overruledBy(rules: SiteRules, pattern: string, rule: SiteRule): string | undefined {
  // Only a rule for a whole domain covers a name and a port that nobody has.
  const origin = pattern.replace(/^\*\.(.*)/, "https://*.$1:0");
  const stricter: SiteRule[] = STRICTEST_FIRST.slice(0, STRICTEST_FIRST.indexOf(rule));
  return Object.entries(rules).find(
    ([other, its]) => stricter.includes(its) && ruleFor({ [other]: its }, origin),
  )?.[0];
}

/** The rules after a person has typed some sites. A rule replaces an earlier one that was typed the same way. */
export function withSites(rules: SiteRules, typed: string, rule: SiteRule): SiteRules {
  const next = { ...rules };
  for (const site of sitesIn(typed)) {
    const pattern = parsePattern(site, rule);
    if (!pattern) {
      const examples = "example.com, *.example.com or http://localhost:8000";
      throw new Error(`That is not a site: “${site.trim()}”. Write it as ${examples}.`);
    }
    for (const [earlier, its] of Object.entries(rules)) {
      if (its !== rule && withoutWww(parsePattern(site, its) ?? "") === withoutWww(earlier))
        delete next[earlier];
    }
    const stricter = overruledBy(next, pattern, rule);
    if (stricter)
      throw new Error(`The rule for ${stricter} is stricter and covers ${site}: change it first.`);
    next[pattern] = rule;
  }
  return next;
}
