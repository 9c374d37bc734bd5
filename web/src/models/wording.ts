import { byteSize, capitalised } from "../ui/format";
import type { Pickable } from "./types";

/** Both 128,000 and 131,072 are known as 128K. */
export function tokenSize(tokens: number) {
  const thousands = tokens / (tokens % 1000 === 0 ? 1000 : 1024);
  return thousands < 1000 ? `${Math.round(thousands)}K` : `${+(thousands / 1000).toFixed(1)}M`;
}

const dollars = (amount: number) => {
  const rounded = +amount.toPrecision(3);
  return `$${Number.isInteger(rounded * 10) && !Number.isInteger(rounded) ? rounded.toFixed(2) : rounded}`;
};

export const priceText = ({ input, output }: NonNullable<Pickable["prices"]>) =>
  input || output ? `${dollars(input)} in, ${dollars(output)} out` : "Free";

export const factsText = ({ local, parameters, bytes, context, prices }: Pickable) =>
  [
    parameters,
    local && bytes && byteSize(bytes),
    context && `${tokenSize(context)} context`,
    prices && priceText(prices),
  ]
    .filter(Boolean)
    .join(" · ");

const EFFORTS: Record<string, string> = { none: "Off", xhigh: "Very high" };
export const effortLabel = (effort: string) => EFFORTS[effort] ?? capitalised(effort);
