import { Copy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { MenuButton } from "../ui/Menu";
import { copyText } from "../ui/Toast";
import { plainText, type Piece } from "./parse";
import { toCsv, toMarkdown } from "./tableText";

export const alignmentOf = (cell: Piece) =>
  String(cell.token.attrGet("style") ?? "").replace("text-align:", "");

export function Table({ piece, children }: { piece: Piece; children: ComponentChildren }) {
  const rows = piece.children.flatMap((section) => section.children.map((row) => row.children));
  const cells = (read: (cell: Piece) => string) => rows.map((row) => row.map(read));
  const markdown = () =>
    toMarkdown(
      cells((cell) => cell.children[0]?.token.content ?? ""),
      rows[0]?.map(alignmentOf) ?? [],
    );
  const csv = () => toCsv(cells((cell) => plainText(cell.children).trim()));
  const items = [
    { label: "Copy as Markdown", run: () => copyText(markdown()) },
    { label: "Copy as CSV", run: () => copyText(csv()) },
  ];
  return (
    <div class="md-block">
      <div class="md-scroll" tabIndex={0} dir="auto">
        <table>{children}</table>
      </div>
      <div class="md-tools">
        <MenuButton small icon={Copy} label="Copy table" items={items} />
      </div>
    </div>
  );
}
