/** Reads how a control is wired up, for the rule that tells harmless steps from consequential ones. */

import type { Wiring } from "../../shared/card";

/** The attributes by which common libraries turn a link or a field into a request. */
const REQUEST_ATTRIBUTE =
  /^(data-)?(hx-(post|put|patch|delete)|(turbo-|up-|ajax-)?method|remote|ajax|[\w-]*(url|endpoint|submit|autosave)|(wire|phx|ng|x-on|v-on)[:-](click|change|model).*)$/;
const HANDLERS = ["onclick", "onchange", "oninput", "onblur"];
const ALARMING_CLASS = /danger|destruct|delete|remove|trash|negative|(^|[\s_-])(red|del)($|[\s_-])/i;
const TEXT_FIELDS =
  "textarea, [contenteditable], input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset], [type=checkbox], [type=radio])";
const SUBMITTERS = "button:not([type=button], [type=reset]), input:is([type=submit], [type=image])";
const SEARCH_FIELD = "input:is([type=search], [name=q], [name=query], [name=search]), [role=searchbox]";

function urlOf(address: string | null): URL | null {
  return address !== null && URL.canParse(address, document.baseURI)
    ? new URL(address, document.baseURI)
    : null;
}

function loadsDocument(link: Element | null): boolean {
  const href = link?.getAttribute("href")?.trim();
  // A fragment that names nothing is a hook for a script; `#/inbox` is a route.
  if (!href || href.startsWith("#")) return /^#!?\//.test(href ?? "") || namesPlace(href ?? "");
  return /^https?:$/.test(urlOf(href)?.protocol ?? "") && !link?.hasAttribute("download");
}

function namesPlace(fragment: string): boolean {
  return fragment.length > 1 && document.getElementById(fragment.slice(1)) !== null;
}

export function wiringOf(element: Element): Wiring {
  const link = element.closest("a[href], area[href]");
  const form = (element as HTMLInputElement).form ?? element.closest("form");
  // A form's own properties can be shadowed by fields named after them.
  const within = (selector: string) =>
    form ? [...Element.prototype.querySelectorAll.call(form, selector)] : [];
  const formAttribute = (name: string) => (form ? Element.prototype.getAttribute.call(form, name) : null);
  const attributes = [...element.getAttributeNames(), ...(link?.getAttributeNames() ?? [])];
  const classes = element.getAttribute("class") ?? "";
  const url = urlOf(
    link?.getAttribute("href") ?? element.getAttribute("formaction") ?? formAttribute("action"),
  );
  const outsideSubmitters = [...(form?.elements ?? [])].filter((control) => control.matches(SUBMITTERS));
  return {
    scripted:
      attributes.some((name) => REQUEST_ATTRIBUTE.test(name) || HANDLERS.includes(name)) ||
      element.getAttribute("formmethod")?.toLowerCase() === "post" ||
      (!link && formAttribute("onchange") !== null),
    alarming: ALARMING_CLASS.test(classes) || attributes.some((name) => name.includes("confirm")),
    navigates: loadsDocument(link),
    destination: url ? url.pathname + url.search + url.hash : "",
    formSubmits: outsideSubmitters.length > 0 || within(SUBMITTERS).length > 0,
    search:
      element.matches(SEARCH_FIELD) ||
      element.closest("search, [role=search]") !== null ||
      (within(TEXT_FIELDS).length === 1 && within(SEARCH_FIELD).length === 1),
  };
}
