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

function scan(rules: CSSRuleList, outer: string, selectors: string[]): void {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const selector = outer ? rule.selectorText.replaceAll("&", `:is(${outer})`) : rule.selectorText;
      if (selector.includes(":hover") && reveals(rule.style)) {
        // Only where something other than the hovered element itself is shown.
        const parts = selector.split(/,(?![^(]*\))/).filter((part) => /:hover[^ ]* +\S/.test(part));
        selectors.push(...parts.filter((part) => !part.includes("::")).map(atRest));
      }
      if (selector.length < 200 && rule.cssRules.length) scan(rule.cssRules, selector, selectors);
    } else if (rule instanceof CSSImportRule) {
      if (rule.styleSheet) selectors.push(...selectorsOf(rule.styleSheet));
    } else if (rule instanceof CSSGroupingRule) {
      if (!(rule instanceof CSSMediaRule) || matchMedia(rule.conditionText).matches)
        scan(rule.cssRules, outer, selectors);
    }
  }
}

const atRest = (selector: string): string => selector.replace(/(?<!\\):hover/g, ":is(*)");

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
