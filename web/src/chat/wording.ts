import type { Span, Usage } from "../api/types";
import { dayText } from "../ui/dates";

/** Whether a caution explains one of the answer's "[!]". */
export const isAboutClaim = (caution: string) => caution.startsWith("[!] ");

export const earlierText = ({ date }: Span) =>
  `From an earlier answer${date ? `, ${dayText(date)}` : ""}`;

/** A source as a line of text names it. */
export const originOf = (span: Span) =>
  span.earlier ? earlierText(span) : span.page ? `${span.path}, p. ${span.page}` : span.path;

export const costText = (dollars: number) =>
  dollars > 0 && dollars < 0.0001 ? "under $0.0001" : `$${dollars.toFixed(dollars < 0.1 ? 4 : 2)}`;

/** The tokens, and their cost where the price is known. */
export const usageText = ({ input_tokens, output_tokens, dollars }: Usage) =>
  `${input_tokens.toLocaleString()} in · ${output_tokens.toLocaleString()} out${dollars === undefined ? "" : ` · ${costText(dollars)}`}`;

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.max(0, Math.round(milliseconds))} ms`;
  const seconds = milliseconds / 1000;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const whole = Math.floor(seconds);
  return whole < 60 ? `${whole} s` : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** The time of day for today, else the date. */
export function when(time: number): string {
  const [date, now] = [new Date(time), new Date()];
  if (date.toDateString() === now.toDateString()) {
    return date.toLocaleTimeString([], { timeStyle: "short" });
  }
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString([], { day: "numeric", month: "short", year });
}
