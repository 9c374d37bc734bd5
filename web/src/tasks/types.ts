import type { Span } from "../api/types";

export type TaskArguments = { text: string; when: string; people: string[]; note: string };
export type TaskField = { name: string; label: string; note?: string; problem?: string };
export type TaskPerson = { name: string; known?: string; suggestions: string[] };

/** The `form` of a card from add_task. */
export type TaskFormData = {
  kind: "task";
  arguments: TaskArguments;
  fields: TaskField[];
  people: TaskPerson[];
  known_people: string[];
  places: { value: string; label: string }[];
};

export type Reminder = { key: string; vault: string; text: string; at: number; span: Span };
