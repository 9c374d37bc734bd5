import { showNote } from "../state/tabs";
import "./briefs.css";
import type { BriefLine } from "./types";

type Props = { vault: string; lines: BriefLine[]; newTab?: boolean; onShown?: () => void };

function Words({ line: { lead, text, aside } }: { line: BriefLine }) {
  return (
    <>
      {lead && <bdi class="brief-lead">{lead}</bdi>} {text && <bdi>{text}</bdi>}{" "}
      {aside && <bdi class="brief-aside">{aside}</bdi>}
    </>
  );
}

/** Facts, each of which leads to its place in a note. */
export function Lines({ lines, ...rest }: Props) {
  const { vault, newTab, onShown } = rest;
  const show = (span: NonNullable<BriefLine["span"]>) => () => {
    onShown?.();
    showNote({ vault, path: span.path }, { span, newTab, focus: true });
  };
  return (
    <ul class="brief-lines">
      {lines.map((line) => (
        <li>
          {line.span ? (
            <button class="brief-line" onClick={show(line.span)}>
              <Words line={line} />
            </button>
          ) : (
            <div class="brief-line">
              <Words line={line} />
            </div>
          )}
          {line.details && <Lines lines={line.details} {...rest} />}
        </li>
      ))}
    </ul>
  );
}
