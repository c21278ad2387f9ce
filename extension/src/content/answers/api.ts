import type { AnswersApi } from "../../shared/answers";
import { readContent } from "./content";
import { markAnswer } from "./marks";

export const answersApi: AnswersApi = { readContent, markAnswer };
