/**
 * Decides when Approve may be pressed: after the whole card has been visible, at full size and in one place,
 * for half a second. Chrome itself judges visibility (IntersectionObserver v2), so a page can't fake it.
 * A key must also come half a second after the card got the focus, and after any key that was meant for the page.
 */

const ARM_MS = 500;
const COVERED_MS = 2000;
const POLL_MS = 50;
const WHOLE = 0.99;
const SCALE_TOLERANCE = 0.1;
const MOVING_KEYS = /^(Tab|Arrow|Page|Home|End|Shift)/;

/** `hasty`: the pointer may approve, and a key not yet. */
export type Readiness = "disarmed" | "hasty" | "armed";

export interface ArmingEvents {
  changed(readiness: Readiness): void;
  /** It has been out of sight for so long that it should be shown somewhere else. */
  covered(): void;
}

export function isField(target: EventTarget | null): boolean {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** A script can move or resize its own pop-up window, and with it the card, under the pointer. */
function placement(): string {
  return String([screenX, screenY, outerWidth, outerHeight, innerWidth, innerHeight, devicePixelRatio]);
}

export class Arming {
  private readonly observer = new IntersectionObserver((entries) => this.note(entries), {
    threshold: [WHOLE],
    trackVisibility: true,
    delay: 100,
  } as IntersectionObserverInit);
  private unobstructed = false;
  private place = placement();
  private seenSince: number | null = null;
  private coveredSince: number | null = null;
  private readiness: Readiness = "disarmed";
  private stirredAt = Number.NEGATIVE_INFINITY;
  private pressedWhileArmed = false;

  /** `pixelRatio` is the page's own: a frame whose ratio differs has been zoomed by the page. */
  constructor(
    private readonly pixelRatio: number | null,
    private readonly events: ArmingEvents,
  ) {
    this.observer.observe(document.documentElement);
    setInterval(() => this.review(), POLL_MS);
    document.addEventListener("visibilitychange", () => this.review());
    addEventListener("pointerdown", () => this.notePress(), true);
    addEventListener("keydown", (event) => this.noteKey(event), true);
    addEventListener("focus", () => this.stir());
  }

  get armed(): boolean {
    return this.readiness !== "disarmed";
  }

  /** Whether this click approves. One made by a key or a screen reader has a `detail` of 0. */
  accepts(click: MouseEvent): boolean {
    this.note(this.observer.takeRecords());
    return click.isTrusted && this.armed && (click.detail === 0 || this.pressedWhileArmed);
  }

  /** Someone who was clicking away at the page when the card came must pause before a click counts. */
  private notePress(): void {
    this.pressedWhileArmed = this.armed;
    if (!this.armed) this.seenSince = null;
  }

  /** So must someone who was typing, or tabbing through a form, and whose keys now land here. */
  private noteKey(event: KeyboardEvent): void {
    if (MOVING_KEYS.test(event.key) || isField(event.target)) return;
    const isOnApprove = event.target instanceof Element && event.target.matches(".approves");
    if (event.repeat || (isOnApprove && this.readiness !== "armed")) event.preventDefault();
    this.stir();
  }

  private stir(): void {
    this.stirredAt = performance.now();
    this.review();
  }

  private note(entries: IntersectionObserverEntry[]): void {
    for (const entry of entries) {
      this.unobstructed =
        (entry as { isVisible?: boolean }).isVisible === true && entry.intersectionRatio >= WHOLE;
      if (!this.unobstructed) this.seenSince = null;
    }
    this.review();
  }

  private review(): void {
    const now = performance.now();
    const fullSize = Math.abs(devicePixelRatio / (this.pixelRatio ?? devicePixelRatio) - 1) < SCALE_TOLERANCE;
    const seen = this.unobstructed && fullSize && !document.hidden;
    if (!seen || this.place !== placement()) this.seenSince = null;
    this.place = placement();
    if (seen) this.seenSince ??= now;

    const armed = this.seenSince !== null && now - this.seenSince >= ARM_MS;
    const readiness = !armed ? "disarmed" : now - this.stirredAt < ARM_MS ? "hasty" : "armed";
    if (readiness !== this.readiness) this.events.changed(readiness);
    this.readiness = readiness;

    this.coveredSince = seen || document.hidden ? null : (this.coveredSince ?? now);
    if (this.coveredSince === null || now - this.coveredSince < COVERED_MS) return;
    this.coveredSince = null;
    this.events.covered();
  }
}
