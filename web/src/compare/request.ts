import { signal } from "@preact/signals";

/** The question for which models are being chosen. */
export const comparing = signal<string>();

/** Opens the choice of models if the message starts with /compare. */
export function startsComparison(message: string): boolean {
  const question = /^\/compare(?:\s+|$)(.*)/is.exec(message)?.[1];
  if (question !== undefined) comparing.value = question;
  return question !== undefined;
}
