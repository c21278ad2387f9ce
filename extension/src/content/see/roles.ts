/** What an element is, by its own markup. */

import type { Box, Control } from "./box";

const words = (list: string) => new Set(list.split(" "));

const WIDGET_ROLES = words(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox " +
    "textbox searchbox slider spinbutton",
);
export const TOGGLE_ROLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
export const TEXT_ROLES = words("textbox searchbox spinbutton slider combobox listbox");
const INPUT_ROLES: Record<string, string> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
};

export function nativeRole({ element, tag, parent }: Box): string {
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") || element.hasAttribute("xlink:href") ? "link" : "";
    case "button":
      return "button";
    case "summary":
      return parent?.tag === "details" ? "button" : "";
    case "textarea":
      return "textbox";
    case "select": {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "input": {
      const { type, list } = element as HTMLInputElement;
      const lists = list || element.getAttribute("aria-haspopup") === "listbox";
      return type === "hidden" ? "" : (INPUT_ROLES[type] ?? (lists ? "combobox" : "textbox"));
    }
    default:
      return "";
  }
}

export function widgetRole(box: Box): string {
  if (WIDGET_ROLES.has(box.role)) return box.role;
  if (box.classes.includes("slider-handle")) return "slider";
  return "";
}

/** Something that holds a value, as against something that is pressed. */
export function isField({ role, box }: Control): boolean {
  return TEXT_ROLES.has(role) || (TOGGLE_ROLES.has(role) && !role.startsWith("menu")) || isFileInput(box);
}

export const isFileInput = (box: Box): boolean => box.tag === "input" && box.attribute("type") === "file";

const HEADING_CLASS = /(^| )(text-h[1-6]|[\w-]*(toolbar|app-bar)[-_]+title)( |$)/;

export const isHeading = (box: Box): boolean =>
  (box.tag.length === 2 && /h[1-6]/.test(box.tag)) ||
  box.role === "heading" ||
  HEADING_CLASS.test(box.classes);

/** React Aria gives its toasts the role of an alert dialog that is not modal. */
export const isDialog = (box: Box): boolean =>
  box.tag === "dialog" ||
  box.role === "dialog" ||
  (box.role === "alertdialog" && box.attribute("aria-modal") !== "false");

/** A class, not a variant such as `disabled:opacity-50` that only applies once it is. */
export function hasStateClass(box: Box, state: RegExp): boolean {
  return !!box.classes && box.classes.split(/\s+/).some((name) => !/[:[]/.test(name) && state.test(name));
}

const DISABLED_CLASS = /^(?!not?[-_])([\w-]*[-_])?disabled$/i;

export function isDisabled(box: Box): boolean {
  const { element } = box;
  if (element.matches(":disabled")) return true;
  if (element.closest('[aria-disabled="true"]')) return true;
  if (hasStateClass(box, DISABLED_CLASS)) return true;
  return box.parent?.tag === "li" && hasStateClass(box.parent, DISABLED_CLASS);
}
