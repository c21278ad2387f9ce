/** Writes controls and their rows as the table has them. Every string is scrubbed here, on its way out. */

import type { Element as Entry, Row } from "../../shared/protocol.gen";
import { type Box, type Control, remembered } from "./box";
import { formOf, landmarkOf } from "./context";
import { FieldWriter } from "./fields";
import { focusedElement, holds, referenced } from "./flat";
import { ariaName, hintOf, namingOf, tidyLabel } from "./names";
import { leadOf, textBefore } from "./nearby";
import { recordBehind } from "./opened";
import { operationsOf } from "./operations";
import { starOf } from "./ratings";
import { nodeId } from "./registry";
import { isField, isHeading, TOGGLE_ROLES } from "./roles";
import { type Group, type Member, recordOf } from "./rows";
import { safeLine, safeUrl } from "./secrets";
import type { Survey } from "./survey";
import { cellsOf, cellText, gridOf, tableOf } from "./tables";
import { piecesOf, textOf, textOfElement, textWithout } from "./text";
import { checkedOf, expandedOf, selectedOf } from "./values";

const MAX_ROW_TEXT = 300;
const MAX_CELLS = 30;
const GROUP_ROLES = /^(group|radiogroup|menu|menubar|toolbar|tablist|listbox|tree|navigation)$/;
const HELP_MARK = / (help|helptext|hint|description|form text|note) /;
const ENDS_TOUR = /^(close|skip|dismiss|end|no,? thanks|not now|got it|done|finish)\b/i;
const PRIMARY = / (primary|cta) /;

const restingTexts = new WeakMap<Element, { content: string; text: string }>();

function numberIn<K>(numbers: Map<K, number>, key: K): number {
  if (!numbers.has(key)) numbers.set(key, numbers.size + 1);
  return numbers.get(key) as number;
}

const isSubmit = (element: Element): boolean =>
  (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
  !!element.form &&
  /^(submit|image)$/.test(element.type);

export class EntryWriter {
  readonly rows = new Map<Member, Row>();
  private readonly forms = new Map<Element, number>();
  private readonly groups = new Map<Group, number>();
  private readonly defaultButtons = new Map<Element, Element | undefined>();
  private readonly focused = focusedElement();
  private readonly fields: FieldWriter;

  constructor(
    private readonly survey: Survey,
    words: string[],
  ) {
    this.fields = new FieldWriter(words);
  }

  entry(control: Control): Entry {
    const { box, surface, role } = control;
    const { element } = box;
    const naming = namingOf(control, this.survey.tree);
    const entry: Entry = { index: 0, node: nodeId(element), role };
    const set = <K extends keyof Entry>(key: K, value: Entry[K] | null | undefined): void => {
      if (value) entry[key] = value;
    };
    set("name", safeLine(naming.name));
    if (isField(control)) this.fields.write(control, entry);
    if (control.inPlace) Object.assign(entry, { input_type: "in_place", value: safeLine(textOf(box), 200) });
    if (ENDS_TOUR.test(naming.name) && this.survey.layers.isInTour(box)) naming.hints.push("ends the tour");
    set("hint", safeLine(hintOf(naming, entry.placeholder ?? ""), 100));
    set("description", safeLine(this.descriptionOf(control), 200));
    if (box.tag === "a" && !/^(#?$|javascript:)/.test(box.attribute("href")))
      set("href", element instanceof HTMLAnchorElement ? safeUrl(element.href) : "");
    const star = starOf(control);
    const states = {
      checked: checkedOf(control),
      selected: isField(control) ? null : star ? star.chosen : selectedOf(control),
      expanded: expandedOf(control),
    };
    for (const key of ["checked", "selected", "expanded"] as const)
      if (states[key] !== null) entry[key] = states[key];
    set(
      "focused",
      this.focused === element ||
        (!!this.focused && /select|code/.test(control.kind) && holds(element, this.focused)),
    );
    if (box.scrolls || box.tag === "textarea") {
      set("can_scroll_up", element.scrollTop > 1);
      set("can_scroll_down", element.scrollHeight - element.clientHeight - element.scrollTop > 8);
    }
    Object.assign(entry, this.surroundings(box));
    this.writeButton(control, entry);
    this.writeRow(control, entry);
    const group =
      (star && safeLine(tidyLabel(textBefore(star.row).text), 100)) || this.groupOf(control, entry);
    if (group !== entry.name) set("group", group);
    const state = this.survey.layers.stateOf(control);
    if (state !== "ready") entry.state = state;
    if ((state === "ready" || state === "collapsed") && !this.survey.humanCheck.parts.has(box))
      entry.operations = operationsOf(control, entry);
    if (!surface.fold) {
      const { left, top, width, height } = surface.rect;
      entry.box = [Math.round(left), Math.round(top), Math.round(width), Math.round(height)];
    }
    return entry;
  }

  /** What a control, or a frame's content, takes from the page around it. */
  surroundings(box: Box): Pick<Entry, "form" | "form_method" | "section" | "dialog" | "landmark"> {
    const { layers, sectionOf } = this.survey;
    const [form, section, dialog, landmark] = [
      formOf(box),
      sectionOf(box),
      layers.dialogOf(box),
      landmarkOf(box).kind,
    ];
    // A form's `method` property is shadowed by a field of that name.
    const method =
      form instanceof HTMLFormElement &&
      (box.attribute("formmethod") || form.getAttribute("method") || "get").toLowerCase();
    return {
      ...(form && { form: numberIn(this.forms, form) }),
      ...((method === "get" || method === "post") && { form_method: method }),
      ...(section && { section: this.titleText(section) }),
      ...(dialog && { dialog: safeLine(layers.titleOf(dialog), 100) }),
      ...(landmark && { landmark }),
    };
  }

  readonly titleText = remembered((title): string =>
    safeLine(
      textWithout(title, (inner) => inner.control && inner.control.role !== "link") || textOf(title),
      100,
    ),
  );

  private writeButton({ box, role }: Control, entry: Entry): void {
    if (role !== "button" && role !== "link" && role !== "clickable") return;
    const { form } = box.element as HTMLButtonElement;
    if (PRIMARY.test(box.marks) && !/ (text|outline|link|color) primary /.test(box.marks))
      entry.primary = true;
    if (!form || !isSubmit(box.element)) return;
    entry.submits = true;
    if (!this.defaultButtons.has(form))
      this.defaultButtons.set(form, [...form.querySelectorAll("button,input")].find(isSubmit));
    if (this.defaultButtons.get(form) === box.element) entry.primary = true;
  }

  private descriptionOf(control: Control): string {
    const { box, surface } = control;
    const { boxes } = this.survey.tree;
    const declared = referenced(box.element, "aria-describedby").filter(
      (one) => one.checkVisibility() || !/error|invalid/i.test(one.id),
    );
    if (declared.length) return declared.map((one) => textOfElement(one, boxes.get(one))).join(" ");
    if (!isField(control)) return box.attribute("aria-description");
    const line = surface.closest(
      (above) =>
        (above.parent?.fields ?? 2) > 1 || above.parent?.tag === "form" || surface.depth - above.depth === 3,
      3,
    );
    const help =
      line && line.end - line.order < 40
        ? line.find((inner) => inner.order > box.order && HELP_MARK.test(inner.marks) && textOf(inner))
        : null;
    return help ? textOf(help) : "";
  }

  private readonly declaredGroup: (box: Box) => string = remembered((box) => {
    const legend = box.tag === "fieldset" ? box.kids.find((kid) => kid.tag === "legend") : null;
    const list = box.tag === "ul" || box.tag === "ol";
    const before = list ? box.parent?.shownKids[box.parent.shownKids.indexOf(box) - 1] : null;
    // A short line over a list, such as a filter's name, is what its items have in common.
    const leadIn =
      before && !before.controls && !isHeading(before) && /^.{2,40}:$/.test(textOf(before)) ? before : null;
    const subheader = list && box.kids[0]?.marks.includes(" subheader ") ? box.kids[0] : null;
    const summary = box.tag === "details" ? box.kids.find((kid) => kid.tag === "summary") : null;
    const title = legend ?? summary ?? subheader ?? leadIn;
    const label = title
      ? textOf(title)
      : GROUP_ROLES.test(box.role) || box.tag === "fieldset"
        ? ariaName(box, this.survey.tree)
        : "";
    return label || (box.parent ? this.declaredGroup(box.parent) : "");
  });

  private readonly nameOf = remembered(({ control }) =>
    control ? namingOf(control, this.survey.tree).name : "",
  );

  private groupOf(control: Control, entry: Entry): string {
    const { box, surface, opener } = control;
    const declared = box.parent ? this.declaredGroup(box.parent) : "";
    // In a diagram, a port or handle belongs to the labelled shape that it is drawn on.
    const shape =
      box.element instanceof SVGElement &&
      !textOf(box) &&
      box.closest((above) => above.tag === "g" && textOf(above), 2);
    if (shape && shape.controls < 10) return safeLine(textOf(shape), 100);
    const inRecord = entry.row != null;
    const needsLead =
      TOGGLE_ROLES.has(control.role) || (!inRecord && control.role !== "link" && control.kind !== "scroller");
    const lead = needsLead && !(inRecord && entry.column) ? leadOf(surface) : null;
    const leadText =
      lead && (lead.sure || TOGGLE_ROLES.has(control.role) || (lead.sameLine && lead.text.length <= 50))
        ? tidyLabel(lead.text)
        : "";
    const close =
      leadText !== entry.name && leadText !== entry.section && (lead?.sure || !declared) ? leadText : "";
    const opened = opener && !isField(control) ? this.nameOf(opener.box) : "";
    return safeLine(opened || close || tidyLabel(declared), 100);
  }

  private writeRow({ box, kind }: Control, entry: Entry): void {
    const member = kind === "scroller" ? null : (recordBehind(box, this.survey) ?? recordOf(box));
    if (member) entry.row = this.rowOf(member).id;
    const line = box.closest((above) => above.tag === "tr" || above.role === "row", 12);
    const table = line && tableOf(line);
    const grid = table && gridOf(table);
    if (!line || !grid) return;
    const column = this.cellsOf(line).find(([cell]) => cell.holds(box))?.[1];
    if (column) entry.column = safeLine(column, 60);
    if (grid.headers.includes(line)) entry.in_header = true;
  }

  private readonly cellsOf = remembered((line) => {
    const table = tableOf(line);
    const grid = table && gridOf(table);
    return grid ? cellsOf(line, grid) : [];
  });

  /** A row must read the same with the pointer on it, or reaching for a control would change its identity. */
  private textAtRest(box: Box): string {
    const content = box.element.textContent;
    if (!box.element.matches(":hover")) {
      restingTexts.set(box.element, { content, text: textOf(box) });
      return textOf(box);
    }
    const known = restingTexts.get(box.element);
    if (known?.content === content) return known.text;
    return textWithout(box, (inner) => this.survey.showsOnHover(inner.element));
  }

  rowOf(member: Member): Row {
    let row = this.rows.get(member);
    if (row) return row;
    const [first] = member.boxes as [Box];
    const text = safeLine(member.boxes.map((box) => this.textAtRest(box)).join(" "), MAX_ROW_TEXT);
    row = {
      id: this.rows.size + 1,
      group: numberIn(this.groups, member.group),
      position: member.position,
      count: member.group.count,
      text,
    };
    const cells = this.cellsOf(first)
      .filter(([cell, header]) => header && cellText(cell))
      .slice(0, MAX_CELLS);
    if (cells.length)
      row.cells = Object.fromEntries(
        cells
          .toReversed()
          .map(([cell, header]) => [safeLine(header, 60), safeLine(cellText(cell), 120)])
          .toReversed(),
      );
    const pieces = cells.length ? [] : member.boxes.reduce((all, box) => piecesOf(box, all), [] as string[]);
    if (pieces.length > 1) row.parts = pieces.map((piece) => safeLine(piece, 120));
    this.rows.set(member, row);
    return row;
  }
}
