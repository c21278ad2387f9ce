import type { SeeApi } from "../../shared/see";
import { frameLayout, framePlace } from "./frames";
import { safeLine, safeUrl } from "./secrets";

export const seeApi: SeeApi = {
  read: () => ({
    place: framePlace(),
    slots: [],
    origin: location.origin,
    url: safeUrl(location.href),
    title: safeLine(document.title),
    language: "",
    elements: [],
    ranks: [],
    rows: [],
    headings: [],
    text: "",
    notices: [],
    obstacle: null,
    omitted: 0,
    canScrollUp: false,
    canScrollDown: false,
    canGoBack: false,
  }),
  frameLayout: () => frameLayout([]),
};
