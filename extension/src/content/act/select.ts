/** Picks an option by its label, in a native select or in anything that plays one. */

import type { Action, Element as Entry } from "../../shared/protocol.gen";
import { focusedElement } from "../see/flat";
import { surfaceOf } from "../see/identity";
import { isVisible } from "../see/visibility";
import { aimAt, bringIntoReach } from "./aim";
import { contentOf, editorOf, hasFocus, isTextControl, write } from "./field";
import { Failed, type Hand } from "./hand";
import { best, EQUAL, fold, type Labelled, LOOSELY, noSuchOption, wholeWords } from "./matching";
import { ancestors, markings, textNodes, textOf, within } from "./nodes";
import { isPicked, type Offer, offersIn } from "./options";
import { hasText, Popups } from "./popups";
import { canScroll, scrollPane } from "./scroll";
import { emit, focus } from "./synthetic";

const MAX_SCROLLS = 400;

export async function select(
  hand: Hand,
  element: Element,
  entry: Entry,
  action: Action,
): Promise<string | undefined> {
  const wanted = action.value ?? "";
  const pick = action.checked !== false;
  if (element instanceof HTMLSelectElement) return selectNative(hand, element, wanted, pick);
  return new CustomSelect(hand, element, entry.multiple ?? false).choose(wanted, pick);
}

async function selectNative(hand: Hand, list: HTMLSelectElement, wanted: string, pick: boolean) {
  const offers = () =>
    [...list.options]
      .filter((each) => !each.matches(":disabled") && !each.hidden)
      .map((option) => ({ option, labels: [option.label] }));
  const option =
    best(offers(), wanted, LOOSELY)?.option ?? offers().find((each) => each.option.value === wanted)?.option;
  if (!option) throw new Failed(noSuchOption(offers(), wanted));
  if (!pick && !list.multiple) throw new Failed("An option of this list is dropped by choosing another.");
  const report = () => hand.report([...list.selectedOptions].map(({ label }) => label).join(", "));
  report();
  if (option.selected === pick) return "It was already so.";
  if (isVisible(list)) bringIntoReach(list);
  await hand.pause(0);
  hand.begin();
  // Chrome draws the open list outside the page, where no input of ours reaches.
  focus(list);
  option.selected = pick;
  report();
  emit(list, "input", "change");
  await hand.settle();
  if (!list.isConnected) return undefined;
  // A menu of commands goes back to its prompt, and a transfer list moves the option away.
  if (option.isConnected && option.selected !== pick && list.value !== "") {
    report();
    throw new Failed(`The page put it back to “${hand.value}”.`);
  }
  return undefined;
}

class CustomSelect {
  private readonly popups: Popups;
  private readonly seen: Labelled[] = [];
  private readonly focusedAtFirst = focusedElement();
  private known: Element[] = [];

  constructor(
    private readonly hand: Hand,
    private readonly control: Element,
    private readonly multiple: boolean,
  ) {
    this.popups = new Popups(hand, control);
  }

  async choose(wanted: string, pick: boolean): Promise<string | undefined> {
    const { hand } = this;
    // Chips stand for options that the list no longer offers.
    const chip = this.chipFor(wanted);
    if (chip && pick) return this.finish("It was already so.");
    if (chip) {
      await hand.click(chip);
      await hand.settle();
      if (this.chipFor(wanted)) throw new Failed(`“${wanted}” is still chosen.`);
      // The click may have opened the list as well.
      this.known = this.popups.declared();
      return this.finish();
    }
    const listed = textOf(this.control).split(/, ?/).map(fold);
    await this.open();
    const offer = await this.find(wanted);
    if (!offer) {
      await this.finish();
      throw new Failed(noSuchOption(this.seen, wanted));
    }
    const multiple = this.multiple || !!offer.element.closest("[aria-multiselectable=true]");
    const [label = wanted] = offer.labels;
    // Where only the button tells what is chosen, choosing that again would drop it.
    const picked =
      isPicked(offer.element, multiple) ??
      (this.control.localName === "button" && listed.includes(fold(label)));
    if (picked === pick) return this.finish("It was already so.");
    const shownBefore = textOf(this.display());
    hand.report(label);
    hand.changes.forget();
    await hand.click(offer.element);
    await hand.settle();
    const stayed =
      offer.element.isConnected && isVisible(offer.element) && isPicked(offer.element, multiple) === !pick;
    const ignored =
      !multiple &&
      isVisible(offer.element) &&
      textOf(this.display()) === shownBefore &&
      !wholeWords(shownBefore, label);
    const reacted = hand.changes.changed && !(ignored && this.control.querySelector("input[role=combobox]"));
    await this.finish();
    if (stayed || !reacted) throw new Failed(`The list did not take “${label}”.`);
    // Beside its one choice, a control may show its label and an icon's name.
    if (pick && !(multiple && offer.labels.some((each) => wholeWords(hand.value ?? "", each))))
      hand.report(label);
    return undefined;
  }

  private lists(): Element[] {
    const lists = [...new Set([...this.known.filter(hasText), ...this.popups.fresh()])];
    const floating = lists.filter((each) => this.popups.isFloating(each));
    this.known = floating.length ? floating : lists;
    return this.known;
  }

  private offers(): Offer[] {
    const offers = offersIn(this.lists());
    this.seen.push(...offers);
    return offers;
  }

  private async open(): Promise<void> {
    const { hand, control } = this;
    this.known = this.popups.standing();
    hand.begin();
    if (this.lists().length) return;
    // The line for its messages is part of the control, and opens nothing.
    const [trigger] = within(control, "div:is([role=combobox], [aria-haspopup=listbox])", 1).filter(
      isVisible,
    );
    const surface = trigger ?? surfaceOf(control);
    // The input of a searchable select is a sliver inside the box that takes the click.
    const box = bringIntoReach(surface) ? surface : (ancestors(surface, 3).find(aimAt) ?? surface);
    await hand.click(box);
    if (await this.popups.once(() => this.lists().length)) return hand.settle();
    if (hasFocus(control)) await hand.press("ArrowDown");
    await hand.settle();
  }

  /** A field in the control or its list, or the one that opening it gave the focus to. */
  private searchBox(): HTMLElement | null {
    const focused = focusedElement();
    const boxes = [this.control, ...this.lists()].map(editorOf);
    if (focused !== this.focusedAtFirst && isTextControl(focused)) boxes.push(focused);
    return boxes.find((box) => isTextControl(box) && !box.readOnly) ?? null;
  }

  private async find(wanted: string): Promise<Offer | null> {
    const { hand } = this;
    const shown = best(this.offers(), wanted, EQUAL);
    if (shown) return shown;
    const search = this.searchBox();
    if (search) {
      focus(search);
      await write(hand, search, wanted, "quick");
      await hand.settle();
      // The one that is named may be further down than those that only contain it.
      const found = (await this.scrollFor(wanted)) ?? best(this.offers(), wanted, LOOSELY);
      if (found) return found;
      // The site's filter may be stricter than we are, and the user should hear what there is.
      if (hasFocus(search)) await write(hand, search, "", "quick");
      await hand.settle();
    }
    const exact = await this.scrollFor(wanted);
    if (exact) return exact;
    const [label] = best(this.seen, wanted, LOOSELY)?.labels ?? [];
    return label ? this.scrollFor(label) : null;
  }

  /** Pages through a list that draws, or loads, only what is in view. */
  private async scrollFor(label: string): Promise<Offer | null> {
    const { hand } = this;
    const look = () => best(this.offers(), label, EQUAL);
    const [first] = this.offers();
    const around = first ? ancestors(first.element, 8) : [];
    // A list that draws its own scroll bar hides its overflow, and still follows its position.
    const overflows = (each: Element) =>
      getComputedStyle(each).overflowY === "hidden" &&
      each.clientHeight > 60 &&
      each.scrollHeight > each.clientHeight + 20;
    const apart = around.filter((each) => each === this.control || !each.contains(this.control));
    const pane = apart.find(canScroll) ?? apart.find(overflows);
    if (look() || !pane) return look();
    const drawn = () => textOf(pane);
    const rowHeight = first?.element.getBoundingClientRect().height ?? 0;
    const isVirtual = pane.scrollHeight > this.offers().length * rowHeight * 2;
    const step = async (to: number) => {
      const before = drawn();
      if (!scrollPane(pane, to)) return false;
      if (!(await hand.until(() => drawn() !== before, 50)) && isVirtual)
        await hand.soon(() => drawn() !== before);
      return true;
    };
    await step(0);
    for (let nth = 0; nth < MAX_SCROLLS && !look(); nth++) {
      const onward = () => step(pane.scrollTop + pane.clientHeight * 0.9);
      if (await onward()) continue;
      await hand.settle();
      if (look() || !(await onward())) break;
    }
    // The option may have been drawn ahead of the view, and be redrawn once it is scrolled to.
    look()?.element.scrollIntoView({ block: "nearest", behavior: "instant" });
    await hand.settle();
    return look();
  }

  /** The box that shows what is chosen: the control, or the nearest thing around it with any text. */
  private display(): Element {
    const around = [this.control, ...ancestors(this.control, 3)];
    const alone = around.filter(
      (each) =>
        within(each, "input:not([type=hidden]), select, [role=combobox]").filter(isVisible).length <= 1,
    );
    return alone.find(hasText) ?? this.control;
  }

  /** The remove button of the chip with this label. */
  private chipFor(label: string): Element | null {
    const removes = (each: Element) =>
      /remove|delete|close|dismiss/i.test(markings(each)) || /^[×✕✖x]$/.test(textOf(each));
    const text = textNodes(this.display()).find(({ data }) => fold(data) === fold(label));
    const parent = text?.parentElement;
    if (!parent || parent.closest("[role=option]")) return null;
    const chip = [parent, ...ancestors(parent, 1)].filter(
      (each) =>
        !each.contains(this.control) &&
        fold(textOf(each))
          .replace(/[×✕✖]| x$/g, "")
          .trim() === fold(label),
    );
    return (
      chip.flatMap((each) => within(each, "*", 20)).find((each) => removes(each) && isVisible(each)) ?? null
    );
  }

  /** Leaves the list closed, since some commit only then, and reads back what the control shows. */
  private async finish(remark?: string): Promise<string | undefined> {
    const { hand, control } = this;
    const [list] = this.known.filter(hasText);
    if (list) await this.popups.close(list, surfaceOf(control));
    if (!control.isConnected) return remark;
    const typed = isTextControl(control) ? contentOf(control) : "";
    hand.report(typed || textOf(this.display()));
    return remark;
  }
}
