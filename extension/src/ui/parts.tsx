/** Small pieces that every screen uses. */

import type { ComponentChildren } from "preact";

const PATHS = {
  check: "M3 8.5l3.2 3.2L13 4.8",
  alert: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.01",
  info: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM8 7.5V11M8 5v.01",
  stop: "M4 4h8v8H4z",
  arrow: "M3 8h10M9 4l4 4-4 4",
  clock: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM8 4.5V8l2.2 1.5",
  sliders: "M2 4.5h7M12.5 4.5H14M2 11.5h1.5M7 11.5h7M10.7 2.8v3.4M5.3 9.8v3.4",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H7",
  cross: "M4 4l8 8M12 4l-8 8",
  pencil: "M3 13l.7-3L11 2.7 13.3 5 6 12.3zM9.5 4.2l2.3 2.3",
  panel: "M2 3h12v10H2zM10 3v10",
};

export type IconName = keyof typeof PATHS;
export type Tone = "plain" | "good" | "warn" | "bad";

const TONE_ICONS: Record<Tone, IconName> = { plain: "info", good: "check", warn: "alert", bad: "alert" };

export function Icon({ name }: { name: IconName }) {
  return (
    <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <path
        d={PATHS[name]}
        fill="none"
        stroke="currentColor"
        stroke-width="1.6"
        stroke-linecap="round"
        stroke-linejoin="round"
      />
    </svg>
  );
}

export function Logo({ size }: { size: number }) {
  return <img src="icons/logo.svg" alt="" width={size} height={size} />;
}

export function Note({ tone = "plain", children }: { tone?: Tone; children: ComponentChildren }) {
  return (
    <div class={`note ${tone}`}>
      <Icon name={TONE_ICONS[tone]} />
      <div>{children}</div>
    </div>
  );
}

/** A sentence of Tabhand's own, whose commands stand between backticks. */
export function Advice({ text }: { text: string }) {
  return <>{text.split("`").map((part, at) => (at % 2 ? <code key={part}>{part}</code> : part))}</>;
}
