/** One element of the flat tree as a single reading saw it. Later passes ask this, not the DOM. */

export type Part = Box | string;

/** Something a person can operate. */
export interface Control {
  box: Box;
  /** What is drawn for it: differs from `box` for a styled checkbox or file input. */
  surface: Box;
  role: string;
  kind: "native" | "aria" | "weak" | "select" | "rich" | "code" | "segments" | "scroller" | "drop";
  /** A wrapper merged into it, which may carry its state. */
  twin?: Box;
  /** The hidden field behind a custom select or an editor. */
  backing?: Element;
  opener?: Control;
  /** It hides collapsed content, which shows on a click or on hover. */
  opens?: "click" | "hover";
  hears: number;
  /** Text that turns into a field when it is pressed. */
  inPlace?: boolean;
  /** It is listed only for what a right click or the pointer's arrival shows. */
  passive?: boolean;
}

const MAX_CACHED_MARKS = 5000;
const marksByText = new Map<string, string>();

/** "js-navBar_item" as " js nav bar item ". */
export function spacedWords(text: string): string {
  let marks = marksByText.get(text);
  if (marks === undefined) {
    const words = text.slice(0, 400).replace(/([a-z])([A-Z])/g, "$1 $2");
    marks = ` ${words.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;
    if (marksByText.size > MAX_CACHED_MARKS) marksByText.clear();
    marksByText.set(text, marks);
  }
  return marks;
}

export class Box {
  parts: Part[] = [];
  kids: Box[] = [];
  /** Its place in reading order, and that of its last descendant. */
  order = 0;
  end = 0;
  /** The top of a subtree that is not drawn. Its parts are read only on demand. */
  hidden = false;
  unread = false;
  /** The nearest hidden box at or above this one. */
  fold: Box | null;
  transparent = false;
  /** What the browser said of its visibility, kept to check it again. */
  drawn = false;
  display = "";
  position = "";
  cursor = "";
  scrolls = false;
  /** Children left unread in a long run, and how many of its parent's came before this box. */
  skipped = 0;
  skippedBefore = 0;
  control: Control | null = null;
  /** Controls at or below it that show whenever it does, and how many of them are form fields. */
  controls = 0;
  fields = 0;
  text: string | null = null;
  answers: unknown[] | null = null;
  /** Its index in its parent's parts. */
  place = 0;
  role = "";
  classes = "";
  id = "";
  #marks: string | null = null;
  #rect: DOMRect | null = null;

  constructor(
    readonly element: Element,
    readonly tag: string,
    readonly parent: Box | null,
    readonly depth: number,
  ) {
    this.fold = parent?.fold ?? null;
  }

  /** The words of its classes and id, with a space on both sides of each. */
  get marks(): string {
    this.#marks ??= spacedWords(this.classes) + (this.id ? spacedWords(this.id) : "");
    return this.#marks;
  }

  get rect(): DOMRect {
    this.#rect ??= this.element.getBoundingClientRect();
    return this.#rect;
  }

  get floats(): boolean {
    return this.position === "absolute" || this.position === "fixed";
  }

  attribute(name: string): string {
    return this.element.getAttribute(name) ?? "";
  }

  holds(other: Box): boolean {
    let at: Box | null = other;
    while (at && at.depth > this.depth) at = at.parent;
    return at === this;
  }

  /** The nearest box that passes, starting with this one and climbing at most `levels`. */
  closest(test: (box: Box) => unknown, levels = Number.POSITIVE_INFINITY): Box | null {
    for (let at: Box | null = this; at && this.depth - at.depth <= levels; at = at.parent) {
      if (test(at)) return at;
    }
    return null;
  }

  /** The first drawn descendant that passes. */
  find(test: (box: Box) => unknown): Box | null {
    for (const kid of this.kids) {
      const found = kid.hidden ? null : test(kid) ? kid : kid.find(test);
      if (found) return found;
    }
    return null;
  }

  /** As `find`, without looking into other controls. */
  findOwn(test: (box: Box) => unknown): Box | null {
    for (const kid of this.kids) {
      const found = kid.hidden || kid.control ? null : test(kid) ? kid : kid.findOwn(test);
      if (found) return found;
    }
    return null;
  }

  get shownKids(): Box[] {
    return this.kids.filter((kid) => !kid.hidden);
  }
}

let slots = 0;

/** Remembers an answer on the box itself, which is much cheaper than a WeakMap. For module-level use. */
export function perBox<T>(compute: (box: Box) => T): (box: Box) => T {
  const slot = slots++;
  return (box) => {
    box.answers ??= new Array(slots);
    let answer = box.answers[slot] as T | undefined;
    if (answer === undefined) {
      answer = compute(box);
      box.answers[slot] = answer;
    }
    return answer;
  };
}

/** As `perBox`, for an answer that depends on the object that asks. */
export function remembered<T>(compute: (box: Box) => T): (box: Box) => T {
  const known = new Map<Box, T>();
  return (box) => {
    let answer = known.get(box);
    if (answer === undefined) {
      answer = compute(box);
      known.set(box, answer);
    }
    return answer;
  };
}

/** The controls drawn at or below a box. */
export function controlsIn(box: Box, found: Control[] = []): Control[] {
  if (box.control) found.push(box.control);
  for (const kid of box.kids)
    if (kid.controls && (!kid.hidden || kid.tag === "input")) controlsIn(kid, found);
  return found;
}
