// Headings, tables and lists, as plain text or as Markdown.

export interface Layout {
  heading(text: string): string;
  paragraph(text: string): string;
  table(header: readonly string[], rows: readonly (readonly string[])[]): string;
  list(items: readonly string[]): string;
}

/** Control characters in a user's text must not steer the terminal or break a row. */
function oneLine(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

const text: Layout = {
  heading: oneLine,
  paragraph: oneLine,
  table(header, rows) {
    const all = [header.map((title) => title.toUpperCase()), ...rows.map((row) => row.map(oneLine))];
    const widths = header.map((_, column) =>
      all.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    return all
      .map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd())
      .join("\n");
  },
  list: (items) => items.map((item, index) => `  ${index + 1}. ${oneLine(item)}`).join("\n"),
};

function escapeMarkdown(cell: string): string {
  return oneLine(cell).replace(/[\\`*[\]<>|&~$#@]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, "\\$&");
}

const markdown: Layout = {
  heading: (title) => `### ${escapeMarkdown(title)}`,
  paragraph: escapeMarkdown,
  table: (header, rows) =>
    [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(escapeMarkdown).join(" | ")} |`).join("\n"),
  list: (items) => items.map((item, index) => `${index + 1}. ${escapeMarkdown(item)}`).join("\n"),
};

export const layouts = { text, markdown };

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
