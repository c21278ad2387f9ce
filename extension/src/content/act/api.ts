import type { ActApi } from "../../shared/act";

export const actApi: ActApi = {
  loaded: () => document.readyState === "complete",
};
