import { lazy } from "../ui/lazy";

export const QueryView = lazy(async () => (await import("./QueryPane")).QueryPane);
