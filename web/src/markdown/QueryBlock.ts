import { lazy } from "../ui/lazy";

/** The language of a code block that a note draws as its result. */
export const QUERY_LANGUAGE = "ibid";

export const QueryBlock = lazy(async () => (await import("../queries/LiveQuery")).LiveQuery);
