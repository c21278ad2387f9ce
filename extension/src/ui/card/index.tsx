/** The card's page. It gets its text from the worker and answers to the worker, never to the page around it. */

import { render } from "preact";
import { CARD_PORT, type CardAnswer, type FromCard, type ToCard, WINDOW_WIDTH } from "../../shared/card";
import "../theme.css";
import { Arming, isField, type Readiness } from "./arming";
import "./card.css";
import { Card, type CardProps } from "./card";
import { onKey, takeFocus } from "./keys";

const WINDOW_BORDERS = 20;
const MAX_WINDOW_FRAME = 90;

const port = chrome.runtime.connect({ name: CARD_PORT + location.hash.slice(1) });
const inWindow = parent === window;
let shown: Extract<ToCard, { type: "view" }> | null = null;
let arming: Arming | null = null;

const send = (message: FromCard) => port.postMessage(message);

function clear(): void {
  shown = null;
  render(null, document.body);
}

function answer(answer: CardAnswer): void {
  if (!shown) return;
  send({ type: "answer", answer });
  clear();
}

function draw(readiness: Readiness): void {
  if (!shown) return;
  document.body.className = readiness;
  const approve: CardProps["approve"] = (given, click) => arming?.accepts(click) && answer(given);
  const showTab = inWindow ? () => send({ type: "show_tab" }) : undefined;
  render(
    <Card view={shown.view} readiness={readiness} answer={answer} approve={approve} showTab={showTab} />,
    document.body,
  );
}

function startArming(): void {
  arming ??= new Arming(shown?.pixelRatio ?? null, {
    changed: draw,
    covered: () => send({ type: "covered" }),
  });
  document.documentElement.classList.add("placed");
  document.body.style.width = "";
  const scroller = document.querySelector<HTMLElement>(".scroller");
  if (scroller && scroller.scrollHeight > scroller.clientHeight) scroller.tabIndex = 0;
  takeFocus();
}

/** The frame learns its size late, so the card is measured at the width that it is going to have. */
function measure(width: number): void {
  document.body.style.width = `${width}px`;
  if (innerWidth === 0) addEventListener("resize", () => measure(width), { once: true });
  else send({ type: "size", height: Math.ceil(document.body.getBoundingClientRect().height) });
}

function fitWindow(): void {
  document.body.style.width = `${WINDOW_WIDTH - WINDOW_BORDERS}px`;
  // A window that has only just opened may not know its own frame yet.
  const known = outerHeight > innerHeight && innerHeight > 0;
  const frame = Math.min(known ? outerHeight - innerHeight : MAX_WINDOW_FRAME, MAX_WINDOW_FRAME);
  const height = Math.ceil(document.body.getBoundingClientRect().height) + frame;
  resizeTo(WINDOW_WIDTH, Math.min(height, screen.availHeight));
  startArming();
}

port.onMessage.addListener((message: ToCard) => {
  if (message.type === "view") {
    shown = message;
    draw("disarmed");
    if (message.width === null) fitWindow();
    else measure(message.width);
  } else if (Math.abs(innerHeight - message.height) <= 1) startArming();
  else addEventListener("resize", startArming, { once: true });
});

port.onDisconnect.addListener(() => {
  void chrome.runtime.lastError;
  clear();
  // If the worker died, this starts it again, and it reports the run's end.
  void chrome.runtime.sendMessage("wake").finally(() => inWindow && close());
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) answer({ choice: "deny" });
  else onKey(event, arming?.armed === true);
});
addEventListener("focus", takeFocus);
// A click on the card leaves the focus in the page, whose menus and editors would close on losing it.
addEventListener("mousedown", (event) => isField(event.target) || event.preventDefault());
