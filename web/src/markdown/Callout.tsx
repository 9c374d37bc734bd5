import {
  Bug,
  Check,
  ChevronRight,
  CircleHelp,
  Info,
  Lightbulb,
  List,
  Pencil,
  Quote,
  TriangleAlert,
  Zap,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Icon } from "../ui/Button";
import { capitalised } from "../ui/format";
import type { CalloutKind } from "./blocks";

const LOOKS: [types: string, tone: string, icon: Icon][] = [
  ["info todo", "accent", Info],
  ["abstract summary tldr example", "accent", List],
  ["tip hint important", "success", Lightbulb],
  ["success check done", "success", Check],
  ["question help faq", "warning", CircleHelp],
  ["warning caution attention", "warning", TriangleAlert],
  ["danger error failure fail missing", "danger", Zap],
  ["bug", "danger", Bug],
  ["quote cite", "plain", Quote],
];

type Props = CalloutKind & { title?: ComponentChildren; children: ComponentChildren };

export function Callout({ type, fold, title, children }: Props) {
  const [, tone = "accent", Glyph = Pencil] =
    LOOKS.find(([types]) => types.split(" ").includes(type)) ?? [];
  const Head = fold ? "summary" : "div";
  const content = (
    <>
      <Head class="md-callout-title" dir="auto">
        <Glyph size={16} aria-hidden />
        <span>{title || capitalised(type)}</span>
        {fold && <ChevronRight size={14} class="md-fold" aria-hidden />}
      </Head>
      <div class="md-callout-body" dir="auto">
        {children}
      </div>
    </>
  );
  const look = `md-callout tone-${tone}`;
  if (!fold) return <div class={look}>{content}</div>;
  return (
    <details class={look} open={fold === "+"}>
      {content}
    </details>
  );
}
