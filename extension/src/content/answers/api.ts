import type { AnswersApi } from "../../shared/answers";

export const answersApi: AnswersApi = {};
