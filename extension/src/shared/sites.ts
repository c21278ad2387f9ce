/** Site rules. A pattern is an origin, or `*.example.com` for a domain and all below it on any port. */

export type SiteRule = "allow" | "ask" | "block";
export type SiteRules = Record<string, SiteRule>;

const ANY_HOST_UNDER = "*.";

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
  return wildcard || (bare && rule !== "allow") ? ANY_HOST_UNDER + hostname : origin;
}

function expression(pattern: string): string {
  const literal = (text: string) => text.replace(/[^\w]/g, "\\$&");
  if (pattern.startsWith(ANY_HOST_UNDER)) {
    return `https?://([^/]*\\.)?${literal(pattern.slice(ANY_HOST_UNDER.length))}\\.?(:\\d+)?`;
  }
  const { protocol, hostname, port } = new URL(pattern);
  return `${protocol}//${literal(hostname)}\\.?${port && `:${port}`}`;
}

/** The source of a regular expression for the origins under one rule, or null if there are none. */
export function originsUnder(rules: SiteRules, rule: SiteRule): string | null {
  const patterns = Object.keys(rules).filter((pattern) => rules[pattern] === rule);
  return patterns.length ? `^(${patterns.map(expression).join("|")})$` : null;
}

/** The strictest rule that covers an origin. */
export function ruleFor(rules: SiteRules, origin: string): SiteRule | null {
  const covers = (rule: SiteRule) => {
    const source = originsUnder(rules, rule);
    return source !== null && new RegExp(source).test(origin);
  };
  return (["block", "ask", "allow"] as const).find(covers) ?? null;
}
