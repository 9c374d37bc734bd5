// What a turn says of the files that it sent.
import { Cloud } from "lucide-preact";
import type { Turn } from "../api/types";
import { count } from "../ui/format";
import { lazy } from "../ui/lazy";
import { smallSize } from "./wording";
import "./privacy.css";

const SentLog = lazy(async () => (await import("./SentLog")).SentLog);

export function SentMark({ files = [], always }: { files?: string[]; always?: boolean }) {
  if (!files.length && !always) return null;
  return (
    <span
      class="sent-mark"
      data-tip={`Sent off this machine${files.length ? `: ${files.join(", ")}` : ""}`}
    >
      <Cloud size={11} aria-hidden />
      {files.length ? `${count(files.length, "file")} sent` : "sent"}
    </span>
  );
}

export function filesSent({ details }: Turn) {
  const { files = [], calls = {} } = details?.sent ?? {};
  return [...new Set([...files, ...Object.values(calls).flatMap((paths) => paths ?? [])])];
}

export function SentSummary({ turn }: { turn: Turn }) {
  const sent = turn.details?.sent;
  if (!sent) return null;
  const files = filesSent(turn);
  return (
    <div class="sent-summary">
      <p>
        {smallSize(sent.bytes)} left this machine in {count(sent.requests, "request")}
        {files.length > 0 && `, with text from ${files.join(", ")}`}.
        {sent.masked > 0 && ` ${count(sent.masked, "credential")} masked.`}
      </p>
      <SentLog turn={turn.id} version={sent.requests} />
    </div>
  );
}
