/** Tells what a gesture changed in the document from what the page does by itself all the time. */

import { isOwnNode } from "../card/own";
import { shadowRootOf } from "../see/flat";
import { hook } from "./hook";

const OBSERVED = {
  subtree: true,
  childList: true,
  attributes: true,
  attributeOldValue: true,
  characterData: true,
  characterDataOldValue: true,
};
const INPUTS = ["mousedown", "mouseup", "click", "dblclick", "keydown", "keyup", "input", "change", "submit"];
/** What any press leaves on a control, whether or not it does anything. */
const COSMETIC =
  /focus|hover|ripple|touched|pristine|mouse|pointer|waves|tooltip|^tabindex$|^aria-describedby$/i;
/** The commonest tags can have no shadow root, and a selector passes over them faster than a script. */
const MAY_HOST = ":not(a,b,i,br,li,tr,td,th,img,svg,path,input,label,button,option)";
const NOISE_MEMORY_MS = 30_000;
/** Mutations of one node that are closer together than this are one burst. */
const BURST_MS = 60;
const MAX_TOUCHED = 500;

interface Habit {
  bursts: number;
  burstAt: number;
  kind: string;
}

export class Changes {
  lastMutationAt = performance.now() < 1500 || document.readyState !== "complete" ? performance.now() : 0;
  /** Elements added or restyled since `expect`, where a pop-up may be found. */
  readonly touched = new Set<Element>();
  private readonly observer = new MutationObserver((records) => this.weigh(records));
  private readonly habits = new WeakMap<Node, Habit>();
  private readonly stop = new AbortController();
  private ticks = new WeakMap<Node, number>();
  private resting = false;
  private inputAt = 0;
  private certain = false;
  /** Changes that count only if they last: first values of attributes, and additions with no text. */
  private readonly attributes = new Map<Element, Map<string, string | null>>();
  private readonly additions = new Set<Node>();
  private fingerprint = "";

  constructor() {
    this.observer.observe(document, OBSERVED);
    this.observeShadows(document);
    const options = { capture: true, passive: true, signal: this.stop.signal };
    for (const type of INPUTS) addEventListener(type, this.onInput, options);
    addEventListener("toggle", () => this.note(), options);
  }

  close(): void {
    this.observer.disconnect();
    this.stop.abort();
  }

  /** Mutations from now on may be a gesture's doing. */
  expect(): void {
    this.flush();
    this.resting = false;
    this.touched.clear();
    this.ticks = new WeakMap();
    this.forget();
  }

  /** What happened so far only brought the target into reach, and is no effect. */
  forget(): void {
    this.flush();
    this.certain = false;
    this.attributes.clear();
    this.additions.clear();
    this.fingerprint = fingerprint();
  }

  rest(): void {
    this.flush();
    this.resting = true;
  }

  /** For a change that leaves no mutation, such as a pane scrolled. */
  note(): void {
    this.certain = true;
  }

  get changed(): boolean {
    this.flush();
    if (this.resting || !this.fingerprint) return false;
    return (
      this.certain ||
      [...this.additions].some((node) => node.isConnected && !isCosmetic(node)) ||
      [...this.attributes].some(([element, olds]) =>
        [...olds].some(([name, old]) => differs(element, name, old)),
      ) ||
      this.fingerprint !== fingerprint()
    );
  }

  flush(): void {
    this.weigh(this.observer.takeRecords());
  }

  private readonly onInput = (event: Event): void => {
    this.inputAt = performance.now();
    if (event.type === "input") this.note();
  };

  private observeShadows(root: ParentNode): void {
    for (const element of [root, ...root.querySelectorAll(MAY_HOST)]) {
      if (!(element instanceof Element) || isOwnNode(element)) continue;
      const shadow = element.localName.includes("-") ? shadowRootOf(element) : element.shadowRoot;
      if (!shadow) continue;
      this.observer.observe(shadow, OBSERVED);
      this.observeShadows(shadow);
    }
  }

  private weigh(records: MutationRecord[]): void {
    if (!records.length) return;
    const now = performance.now();
    const direct = !this.resting && (INPUTS.includes(window.event?.type ?? "") || now - this.inputAt < 2);
    const caused = direct || hook.isCaused();
    for (const record of records) {
      const moved = [...record.addedNodes, ...record.removedNodes];
      if (isOwnNode(record.target) || (moved.length && moved.every(isOwnNode))) continue;
      for (const node of record.addedNodes) if (node instanceof Element) this.observeShadows(node);
      const textual = record.type !== "attributes" && moved.every((node) => node instanceof Text);
      const owner = record.type === "characterData" ? record.target.parentNode : record.target;
      if (!owner) continue;
      const kind = textual ? "text" : (record.attributeName ?? "children");
      if (!this.resting) this.touch(record);
      const noise = this.isNoise(owner, kind, now);
      if (this.resting) this.learn(owner, kind, now);
      // A clock that this gesture started, or that is older than our watch, must not hold us up.
      const ticks = textual ? (this.ticks.get(owner) ?? 0) + 1 : 0;
      if (textual) this.ticks.set(owner, ticks);
      if (!noise && ticks < 4) this.lastMutationAt = now;
      if (this.resting || (noise && !direct)) continue;
      if (textual) this.weighText(record, caused);
      else this.weighStructure(record);
    }
  }

  private weighText(record: MutationRecord, caused: boolean): void {
    const textOf = (nodes: NodeList) => [...nodes].map((node) => node.textContent).join("");
    const before = record.oldValue ?? textOf(record.removedNodes);
    const after = record.type === "childList" ? textOf(record.addedNodes) : (record.target.textContent ?? "");
    const shape = (text: string) => (caused ? text : text.replace(/\d+/g, "0"));
    if (shape(before) !== shape(after)) this.note();
  }

  private weighStructure({
    target,
    attributeName,
    oldValue,
    addedNodes,
    removedNodes,
  }: MutationRecord): void {
    if (attributeName && target instanceof Element) {
      const olds = this.attributes.get(target) ?? new Map<string, string | null>();
      if (!olds.has(attributeName)) olds.set(attributeName, oldValue);
      this.attributes.set(target, olds);
    }
    for (const node of removedNodes) if (!this.additions.delete(node) && !isCosmetic(node)) this.note();
    for (const node of addedNodes) {
      if (!this.certain && node.textContent?.trim() && !isCosmetic(node)) this.note();
      else this.additions.add(node);
    }
  }

  private touch({ target, addedNodes }: MutationRecord): void {
    for (const node of [target, ...addedNodes]) {
      if (node instanceof Element && this.touched.size < MAX_TOUCHED) this.touched.add(node);
    }
  }

  /** Text that changed once by itself is a clock. Anything else has to repeat: once may be a late render. */
  private isNoise(node: Node, kind: string, now: number): boolean {
    const habit = this.habits.get(node);
    if (!habit || now - habit.burstAt > NOISE_MEMORY_MS) return false;
    return habit.bursts > 1 || (kind === "text" && habit.kind === "text");
  }

  private learn(node: Node, kind: string, now: number): void {
    const habit = this.habits.get(node);
    if (habit && now - habit.burstAt < BURST_MS) return;
    this.habits.set(node, { bursts: (habit?.bursts ?? 0) + 1, burstAt: now, kind });
  }
}

function isCosmetic(node: Node): boolean {
  if (!(node instanceof Element)) return !node.textContent?.trim();
  const decoration = /ripple|waves|tooltip/i.test(`${node.getAttribute("class")} ${node.role}`);
  return decoration || node.matches("style, script, link");
}

function differs(element: Element, name: string, old: string | null): boolean {
  if (COSMETIC.test(name) || isCosmetic(element)) return false;
  const now = element.getAttribute(name);
  if (name === "style") return (old ?? "") !== (now ?? "");
  if (name !== "class") return old !== now;
  const meaning = (classes: string | null) =>
    String(
      (classes ?? "")
        .split(/\s+/)
        .filter((token) => token && !COSMETIC.test(token))
        .sort(),
    );
  return meaning(old) !== meaning(now);
}

/** The state that changes without a mutation. It is compared here and goes nowhere else. */
function fingerprint(): string {
  const fields = [...document.querySelectorAll<HTMLInputElement>("input, textarea, select")];
  const values = fields.map(({ value, checked }) => `${value}${+(checked ?? 0)}`);
  return `${location.href.replace(/#!?$/, "")} ${Math.round(scrollY / 50)} ${values}`;
}
