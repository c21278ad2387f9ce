/** Which elements the page's style sheets show only while the pointer is over something. */

interface Scanned {
  rules: number;
  selectors: string[];
}

const scanned = new WeakMap<CSSStyleSheet, Scanned>();

function reveals({ display, visibility, opacity, left, top, maxHeight }: CSSStyleDeclaration): boolean {
  return (
    (!!display && display !== "none") ||
    visibility === "visible" ||
    Number(opacity) > 0 ||
    !!left ||
    !!top ||
    !!maxHeight
  );
}

const conceals = ({ display, visibility, opacity }: CSSStyleDeclaration): boolean =>
  display === "none" || visibility === "hidden" || opacity === "0";

function scan(rules: CSSRuleList, outer: string, selectors: string[]): void {
  const small = rules.length < 300;
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      if (selector.includes(":not(:hover)")) {
        if (conceals(rule.style)) selectors.push(...revealed(selector.replaceAll(":not(:hover)", ":hover")));
      } else if (selector.includes(":hover") && reveals(rule.style)) selectors.push(...revealed(selector));
      // Asking each rule of a large sheet for nested ones would double the scan.
      if (small || selector.includes("hover")) scan(rule.cssRules, selector, selectors);
    } else if (outer.includes(":hover") && "style" in rule) {
      if (reveals(rule.style as CSSStyleDeclaration)) selectors.push(...revealed(outer));
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) selectors.push(...selectorsOf(rule.styleSheet));
    } else if (rule instanceof CSSGroupingRule) {
      if (!(rule instanceof CSSMediaRule) || matchMedia(rule.conditionText).matches)
        scan(rule.cssRules, outer, selectors);
    }
  }
}

/** The selectors for what a hover rule shows, other than the hovered element itself, as it is at rest. */
function revealed(selector: string): string[] {
  return selector
    .split(/,(?![^(]*\))/)
    .filter((part) => /:hover[^ ]* +\S/.test(part) && !part.includes("::"))
    .map((part) => part.replace(/(?<!\\):hover/g, ":is(*)"));
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  try {
    const { cssRules } = sheet;
    let known = scanned.get(sheet);
    if (known?.rules !== cssRules.length) {
      known = { rules: cssRules.length, selectors: [] };
      scan(cssRules, "", known.selectors);
      scanned.set(sheet, known);
    }
    return known.selectors;
  } catch {
    // A sheet from another origin may not be read.
    return [];
  }
}

/** A test for one reading. The sheets are scanned only if it is asked. */
export function hoverTest(): (element: Element) => boolean {
  const byRoot = new Map<Node, string>();
  return (element) => {
    const root = element.getRootNode() as Document | ShadowRoot;
    let selector = byRoot.get(root);
    if (selector === undefined) {
      const all = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf);
      selector = all.length ? `:is(${all.join(",")})` : "";
      byRoot.set(root, selector);
    }
    try {
      return !!selector && element.matches(selector);
    } catch {
      return false;
    }
  };
}
