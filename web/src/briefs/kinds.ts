import { FileClock, Sunrise } from "lucide-preact";
import { lazy } from "../ui/lazy";

/** Each label is also a message that the chat understands. */
export const DAY = { label: "Brief me on my day", icon: Sunrise };
export const CHANGES = { label: "What changed this week", icon: FileClock };
export const BRIEFINGS = [DAY, CHANGES];

export const DayView = lazy(async () => (await import("./BriefingPane")).DayPane);
export const ChangesView = lazy(async () => (await import("./BriefingPane")).ChangesPane);
