/** Reads all that decides a step's effect: its record, the selection, its form's values and the addresses. */

import type { BoundStep, Stakes } from "../../shared/binding";
import { ancestors } from "../act/nodes";
import type { Box } from "../see/box";
import { formOf } from "../see/context";
import { EntryWriter } from "../see/entries";
import { latestSurvey } from "../see/latest";
import { elementOf } from "../see/registry";
import { isField } from "../see/roles";
import { safeLine } from "../see/secrets";
import type { Survey } from "../see/survey";
import { selectedCount } from "./counted";
import { type Held, heldIn, isFieldOf, valuesOf } from "./forms";
import { steady, type TextLine } from "./lines";
import { floatsOver, placeBehind } from "./origin";
import { isInside, type Place, placeOf, type TickedRow, tickedRows } from "./records";

export interface State {
  addresses: string[];
  /** The attributes by which the control and its record tell the page's script what they are. */
  marks: Map<string, string>;
  headings: string[];
  lines: TextLine[];
  selection: string[];
  unseen: number;
  held: Held[];
  hovered: boolean;
}

const IDENTIFYING =
  /^(name|value|onclick|(data-)?hx-(get|post|put|patch|delete|vals)|data-(.*-)?(id|pk|key|uuid|url|href|action|method))$/;
const OF_A_WIDGET = /tooltip|tippy|popper|focus|hover|highlight|test/;
const PROOF_IN_QUERY = /([?&;][^=&]*(token|nonce|csrf|sectok|sesskey|signature)[^=&]*=)[^&#]*/gi;
/** About two lines of a card for a pane. A question may list what it deletes. */
const [SUMMARY_LENGTH, QUESTION_LENGTH] = [140, 600];
/** With more lines than this, and most of them links, it is a page. */
const PANE_LINES = 8;

/** A fragment that names a heading only follows the scrolling. */
export function pageAddress(): string {
  const place = document.getElementById(location.hash.slice(1));
  const scrolled =
    place && (place.matches("h1, h2, h3, h4, h5, h6, a") || place.querySelector("h1, h2, h3, h4"));
  return (scrolled ? location.href.replace(/#.*/, "") : location.href).replace(PROOF_IN_QUERY, "$1");
}

function addressesOf(control: Element): string[] {
  const form = (control as HTMLInputElement).form ?? control.closest("form");
  const ofForm = (name: string) =>
    control.getAttribute(`form${name}`) ?? (form && Element.prototype.getAttribute.call(form, name));
  const urls = [control.closest("a[href], area[href]")?.getAttribute("href"), ofForm("action")];
  const resolved = urls.map(
    (url) => (url && url[0] !== "#" && URL.parse(url, document.baseURI)?.href) || url || "",
  );
  return [...resolved.map((url) => url.replace(PROOF_IN_QUERY, "$1")), ofForm("method") ?? ""];
}

function marksOf(control: Element, places: Place[]): Map<string, string> {
  const around = ancestors(control).filter((each) => places.some((place) => isInside(place, each)));
  const elements = [
    control,
    ...around,
    ...places.flatMap(({ boxes }) => boxes.map(({ element }) => element)),
  ];
  const marks = elements.flatMap((element, at) =>
    [...element.attributes]
      .filter(({ name }) => IDENTIFYING.test(name) && !OF_A_WIDGET.test(name))
      .map(({ name, value }) => [`${at} ${name}`, value.replace(PROOF_IN_QUERY, "$1")] as const),
  );
  return new Map(marks);
}

/** FNV-1a. It tells rows apart, and guards no secret. */
function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}:${hash >>> 0}`;
}

const joined = (lines: TextLine[]): string =>
  lines
    .map(({ text }) => text)
    .filter(Boolean)
    .join(" · ");

/** A row and a question are quoted at length, a pane by its first words, and a whole page not at all. */
function summaryOf({ kind, nearest, headings }: Place): string {
  if (kind === "row") return safeLine(joined(nearest), QUESTION_LENGTH);
  const lines = nearest.filter(({ text }) => !headings.some((heading) => text.startsWith(heading)));
  const prose = lines.filter(({ isProse }) => isProse);
  const asks = prose.slice(0, 3).some(({ text }) => /[?？]/.test(text));
  if (asks) return safeLine(joined(lines), QUESTION_LENGTH);
  if (lines.length <= PANE_LINES) return safeLine(joined(lines), SUMMARY_LENGTH);
  return prose.length * 2 < lines.length ? "" : safeLine(joined(prose), SUMMARY_LENGTH);
}

/** One look at the page. A list card has hundreds of steps, which share its ticks and often one form. */
export class Look {
  private survey: Survey | null = null;
  private counted: number | undefined;
  private readonly ticks = new Map<Survey, TickedRow[]>();
  private readonly forms = new Map<Element, Held[]>();

  surveyOf(control: Element): Survey {
    if (!this.survey?.tree.boxes.has(control)) this.survey = latestSurvey(null, control);
    return this.survey;
  }

  ticked(survey: Survey): TickedRow[] {
    const rows = this.ticks.get(survey) ?? tickedRows(survey);
    this.ticks.set(survey, rows);
    return rows;
  }

  /** How many more rows the page counts as selected than it shows ticked. */
  unseen(survey: Survey): number {
    this.counted ??= selectedCount([document, ...survey.tree.shadowRoots]);
    return Math.max(0, this.counted - this.ticked(survey).length);
  }

  held(form: Element): Held[] {
    const held = this.forms.get(form) ?? heldIn([form]);
    this.forms.set(form, held);
    return held;
  }
}

/** One step's surroundings, as the page now stands. */
export class Surroundings {
  private readonly own: Place;
  private readonly behind: Place | null;
  private readonly form: Element | null;
  private readonly ticked: TickedRow[];

  private constructor(
    private readonly step: BoundStep,
    private readonly control: Element,
    private readonly box: Box,
    private readonly survey: Survey,
    private readonly look: Look,
  ) {
    this.own = placeOf(box, survey);
    this.behind = placeBehind(box, survey);
    const own = survey.tree.boxes.get(control);
    this.form = formOf(own ?? box);
    this.ticked = look.ticked(survey);
  }

  /** Null if the control is gone. One in a closed menu stands where the menu's button does. */
  static of(step: BoundStep, look: Look): Surroundings | null {
    const control = elementOf(step.node);
    if (!control) return null;
    const survey = look.surveyOf(control);
    const own = survey.tree.boxes.get(control);
    const opener = step.opener ? elementOf(step.opener) : null;
    const box = (opener && survey.tree.boxes.get(opener)) ?? own;
    return box ? new Surroundings(step, control, box, survey, look) : null;
  }

  private get places(): Place[] {
    const { own, behind, box, survey } = this;
    if (!behind) return [own];
    return survey.layers.dialogOf(box) ? [own, behind] : [behind];
  }

  /** The ticked rows that it may act on. A row's own control may act on them all if that row is one. */
  private get selection(): TickedRow[] {
    const { box, form, ticked, survey } = this;
    const record = this.behind ?? this.own;
    if (record.kind === "row") {
      const isTicked = ticked.some(({ row }) => isInside(record, row));
      return isTicked && box.control?.role !== "checkbox" ? ticked : [];
    }
    // A form that is filled in by hand is about its own fields.
    const written = (control: Survey["controls"][number]) =>
      control.role === "textbox" && !!form && isFieldOf(form, control);
    const apart =
      form instanceof HTMLFormElement && !floatsOver(box, survey) && survey.controls.some(written);
    return apart ? ticked.filter((each) => (each.box as HTMLInputElement).form === form) : ticked;
  }

  private get unseen(): number {
    const isOfOneRow = (this.behind ?? this.own).kind === "row" && !this.selection.length;
    const fills = this.step.action.operation === "type" || this.box.control?.role === "checkbox";
    return isOfOneRow || fills ? 0 : this.look.unseen(this.survey);
  }

  get state(): State {
    const { control, form, places, selection } = this;
    const rows = new Set<Element>(this.ticked.flatMap(({ row }) => row.parentElement ?? []));
    const isListed = ({ element }: TextLine) => ancestors(element).some((each) => rows.has(each));
    const scopes = places.flatMap(({ boxes }) => boxes.map(({ element }) => element));
    return {
      addresses: addressesOf(control),
      marks: marksOf(control, places),
      headings: places.flatMap(({ headings }) => headings.map(steady)),
      lines: places.flatMap(({ kind, lines }) =>
        kind === "pane" && selection.length ? lines.filter((line) => !isListed(line)) : lines,
      ),
      selection: selection.map(({ box, key }) => `${box.getAttribute("value")} ${key}`),
      unseen: this.unseen,
      held: form instanceof HTMLFormElement ? this.look.held(form) : heldIn([form ?? [], scopes].flat()),
      hovered: scopes.some((scope) => scope.matches(":hover")),
    };
  }

  get stakes(): Stakes {
    const { own, behind, form, box, survey, selection, step } = this;
    const record = behind ?? own;
    const { operation, enter } = step.action;
    const control = survey.tree.boxes.get(this.control)?.control;
    const presses =
      enter || operation === "press" || (!!control && !isField(control) && control.role !== "link");
    const ticks = selection.map((each) => each.box);
    const values = form && presses ? valuesOf(form, box, ticks, survey) : [];
    // A form's labels and a list's rows say nothing of which record is open.
    const says = record.kind === "row" || !(selection.length || (form && (values.length || !presses)));
    const title = record.kind === "row" ? "" : record.headings.join(" › ");
    const summary = says ? summaryOf(record) : "";
    return {
      record:
        record.kind === "dialog"
          ? ""
          : [safeLine(title, SUMMARY_LENGTH), summary].filter(Boolean).join(" · "),
      isOwnRow: own.kind === "row" && !behind,
      question:
        own.kind === "dialog" && presses && !values.length
          ? safeLine(joined(own.lines), QUESTION_LENGTH)
          : "",
      selection:
        presses || operation === "select" || control?.role === "link"
          ? selection.map(({ text }) => safeLine(text, 200))
          : [],
      unseen: this.unseen,
      values,
      digest: own.kind === "row" ? digestOf(own.lines.map(({ key }) => key).join("\n")) : "",
      replaces: this.replaced(),
    };
  }

  private replaced(): string {
    const { survey, control: element } = this;
    const { operation, append, at_caret } = this.step.action;
    const control = survey.tree.boxes.get(element)?.control;
    if (!control) return "";
    const writer = new EntryWriter(survey, []);
    const entry = writer.entry(control);
    if (entry.role === "radio") {
      const { name, form } = element as HTMLInputElement;
      const chosen = survey.controls.find(({ box }) => {
        const other = box.element as HTMLInputElement;
        return other !== element && other.checked && !!name && other.name === name && other.form === form;
      });
      return chosen ? (writer.entry(chosen).name ?? "") : "";
    }
    const overwrites = /^(type|select)$/.test(operation) && !append && !at_caret && !entry.multiple;
    const isPrompt = element instanceof HTMLSelectElement && !element.value;
    return overwrites && !isPrompt ? (entry.value ?? "") : "";
  }
}
