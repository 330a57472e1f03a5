import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SourceDocument } from "../model/document";
import { Reader } from "../model/reader";
import { formatFault, Report } from "../model/report";
import { fileSchema, settingsSchema } from "../model/schema";
import { packageRoot } from "../model/templates";
import { catalog } from "../profiles";
import { faultsOf } from "./support/clusters";

const docs = readdirSync(join(packageRoot, "docs"), { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".md"),
);
const pages = ["README.md", ...docs.map((path) => `docs/${path}`)];
const read = (page: string) => readFileSync(join(packageRoot, page), "utf8");

// YAML that is no environment file, such as a workflow or an inventory, is fenced as yml.
const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/^( *)```yaml\n([^]*?)^\1```/gm)].map((match) => [page, match[2]!] as const),
);
const isWhole = ([, text]: readonly [string, string]) => /^ *platform:/m.test(text) && /^ *profile:/m.test(text);

it.each(blocks.filter(isWhole))("shows a file that passes check in %s (%#)", (_, text) => {
  expect(faultsOf(text)).toEqual([]);
});

it.each(blocks.filter((block) => !isWhole(block)))(
  "shows only real settings in an excerpt in %s (%#)",
  (page, text) => {
    const [document, report] = [new SourceDocument(text), new Report(page)];
    new Reader(document, report).read(fileSchema(settingsSchema(catalog.platforms, catalog.profiles)), document.root);
    expect(report.faults.map(formatFault)).toEqual([]);
  },
);

it("has no broken link", () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(packageRoot, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
