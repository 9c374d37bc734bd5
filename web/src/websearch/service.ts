import type { Span } from "../api/types";

/** `WebSearch` of docs/web-search.md. */
export type WebSearchState = {
  service: "off" | "searxng" | "brave";
  address: string;
  key: "keyring" | "environment" | "none";
  keyring_problem?: string;
};

/** The page that a source or a claim's support is from, if it is on the web. */
export const pageOf = ({ path, vault_id }: Span) =>
  !vault_id && /^https?:\/\//.test(path) ? (URL.parse(path) ?? undefined) : undefined;

/** Such as "example.org/tides". A look-alike name shows in its plain letters. */
export const addressOf = (span: Span) =>
  pageOf(span)?.href.replace(/^https?:\/\/(www\.)?|\/$/g, "");
