import type { PixelsApi, Scene, Subject } from "../../shared/pixels";
import { framePlace, frameSlot } from "../see/frames";
import { latestSurvey } from "../see/latest";
import { soundsLikeCheck } from "../see/obstacle";
import { elementOf } from "../see/registry";
import { safeLine } from "../see/secrets";
import { masks } from "./masks";
import { figureOf, inView, isPartOfCheck, pictureOf, receiverAt } from "./pictures";

const TURNS = ["transform", "rotate", "scale"] as const;

/** The masks inside a frame that is scaled or turned would land in the wrong place. */
function isUpright(frame: Element): boolean {
  const { width, height } = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = frame as HTMLElement;
  const style = getComputedStyle(frame);
  const fits = Math.abs(width - offsetWidth) <= 1 && Math.abs(height - offsetHeight) <= 1;
  return fits && TURNS.every((turn) => style[turn] === "none");
}

function scene(withMasks: boolean, subject: Subject): Scene {
  const isFigure = subject === "figures";
  const images = inView(isFigure ? "canvas, img, svg:not(svg *)" : "canvas, img, input[type=image]");
  const frames = inView("iframe, frame");
  const hasCanvas = images.some(({ localName }) => localName === "canvas");
  const frame = { place: framePlace(), origin, pixelRatio: devicePixelRatio };
  const empty = { ...frame, hasCanvas, pictures: [], slots: [], masks: [] };
  const [first] = [...images, ...frames];
  // Under pinch zoom, a screenshot and the layout disagree about where things are.
  if (!first || Math.abs((visualViewport?.scale ?? 1) - 1) > 0.01) return empty;
  const survey = latestSurvey(null, first);
  if (survey.humanCheck.unsolved) return empty;
  const hidden = withMasks ? masks(isFigure) : [];
  const readable = survey.frames.filter(
    (box) => frames.includes(box.element) && !survey.layers.isBehindModal(box) && !isPartOfCheck(box),
  );
  return {
    ...empty,
    pictures: images.flatMap((element) => (isFigure ? figureOf : pictureOf)(element, survey) ?? []),
    slots: readable
      .filter(({ element }) => isUpright(element))
      .map(({ element }) => ({
        ...frameSlot(element),
        mask: hidden.findIndex((mask) => mask.frame === element),
      })),
    masks: hidden.map(({ box }) => box),
  };
}

export const pixelsApi: PixelsApi = {
  scene,
  vetSightings: (sightings) => ({
    texts: sightings.map(({ node, text, x, y }) => {
      const picture = elementOf(node);
      return (picture && receiverAt(picture, { x, y }) && safeLine(text)) || null;
    }),
    humanCheck: soundsLikeCheck(sightings.map(({ text }) => text).join(" ")),
  }),
};
