// A spreadsheet runs a cell that starts like a formula. A plain signed number is only a number.
function defused(cell: string): string {
  const formula = /^\s*[=+\-@＝＋－＠]/.test(cell) && !/^[+-]\d[\d.,]*%?$/.test(cell);
  return formula ? `'${cell}` : cell;
}

export function toCsv(rows: string[][]): string {
  const field = (cell: string) =>
    /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => `${row.map(defused).map(field).join(",")}\r\n`).join("");
}

export function toMarkdown([header = [], ...body]: string[][], alignments: string[]): string {
  const rules: Record<string, string> = { left: ":--", center: ":-:", right: "--:" };
  const line = (row: string[]) =>
    `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  return [header, alignments.map((side) => rules[side] ?? "---"), ...body].map(line).join("");
}
