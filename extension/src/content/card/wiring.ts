/** Reads how a control is wired up, for the rule that tells harmless steps from consequential ones. */

import type { Wiring } from "../../shared/card";
import { namesSaving } from "../../shared/command-words";
import { within } from "../act/nodes";
import { flatParent } from "../see/flat";

/** The attributes by which common libraries turn a link or a field into a request. */
const REQUEST_ATTRIBUTE =
  /^(data-)?(hx-(post|put|patch|delete)|(turbo-|up-|ajax-)?method|remote|ajax|[\w-]*(url|endpoint|submit|autosave)|(wire|phx|ng|x-on|v-on)[:-](click|change|model).*)$/;
const HANDLERS = ["onclick", "onchange", "oninput", "onblur"];
const ALARMING_CLASS =
  /danger|destruct|delete|remove|trash|negative|(^|[\s_-])(del($|[\s_-])|red($|\s|-\d|[_-](text|link|btn|button)))/i;
const TEXT_FIELDS =
  "textarea, [contenteditable], input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset], [type=checkbox], [type=radio])";
const SUBMITTERS = "button:not([type=button], [type=reset]), input:is([type=submit], [type=image])";
const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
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

interface FormFacts {
  submits: boolean;
  searches: boolean;
}

function factsOf(form: HTMLFormElement): FormFacts {
  // A form's own properties can be shadowed by fields named after them.
  const within = (selector: string) => Element.prototype.querySelectorAll.call(form, selector).length;
  const controls: Iterable<Element> = Reflect.get(HTMLFormElement.prototype, "elements", form);
  return {
    submits: within(SUBMITTERS) > 0 || [...controls].some((control) => control.matches(SUBMITTERS)),
    searches: within(TEXT_FIELDS) === 1 && within(SEARCH_FIELD) === 1,
  };
}

/** `forms` keeps what was found of each form, so that a table's controls take one look at it. */
export function wiringOf(element: Element, forms: Map<Element, FormFacts>): Wiring {
  const link = element.closest("a[href], area[href]");
  const owner = (element as HTMLInputElement).form;
  const form = owner instanceof HTMLFormElement ? owner : element.closest("form");
  if (form && !forms.has(form)) forms.set(form, factsOf(form));
  const facts = form && forms.get(form);
  const formAttribute = (name: string) => (form ? Element.prototype.getAttribute.call(form, name) : null);
  const attributes = [...element.getAttributeNames(), ...(link?.getAttributeNames() ?? [])];
  const classes = element.getAttribute("class") ?? "";
  const url = urlOf(
    link?.getAttribute("href") ?? element.getAttribute("formaction") ?? formAttribute("action"),
  );
  return {
    scripted:
      attributes.some((name) => REQUEST_ATTRIBUTE.test(name) || HANDLERS.includes(name)) ||
      element.getAttribute("formmethod")?.toLowerCase() === "post" ||
      (!link && formAttribute("onchange") !== null),
    alarming: ALARMING_CLASS.test(classes) || attributes.some((name) => name.includes("confirm")),
    navigates: loadsDocument(link),
    destination: url ? url.pathname + url.search + url.hash : "",
    formSubmits: facts?.submits ?? false,
    search:
      element.matches(SEARCH_FIELD) || element.closest("search, [role=search]") !== null || !!facts?.searches,
    language: (element.querySelector("[lang]") ?? element.closest("[lang]"))?.getAttribute("lang") ?? "",
  };
}

/** Single-page apps seldom have forms. The button counts while it is disabled, as it is until a field changes. */
export function awaitsButton(field: Element): boolean {
  let scope = field;
  for (let above = flatParent(scope); above && !scope.matches(DIALOG); above = flatParent(scope))
    scope = above;
  return within(scope, "button, [role=button]", Number.POSITIVE_INFINITY).some(
    (button) =>
      button.checkVisibility() &&
      namesSaving(button.textContent?.trim() || button.ariaLabel || button.getAttribute("title") || ""),
  );
}
