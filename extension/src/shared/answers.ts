export type AnswersApi = object;
