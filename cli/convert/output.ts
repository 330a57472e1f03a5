import { Document, isCollection, isScalar, Pair, Scalar, YAMLMap, YAMLSeq, type Node } from "yaml";
import { unfilled } from "../../model/values";

/** A value that the user must still supply. `muster check` refuses the file until it is there. */
export class Blank {
  constructor(readonly wanted: string) {}
}

/** A value with a remark beside it. It vanishes if the value is undefined. */
class Remarked {
  constructor(
    readonly value: Draft,
    readonly remark: string,
  ) {}
}

/** An environment file's content. Keys with nothing in them are left out. */
export type Draft = string | number | boolean | undefined | Blank | Remarked | readonly Draft[] | DraftMapping;
export interface DraftMapping {
  readonly [key: string]: Draft;
}

export function remarked(value: Draft, remark: string): Draft {
  return value instanceof Blank ? value : new Remarked(value, remark);
}

export const allowFrom = [new Blank("the addresses that you deploy from, such as 203.0.113.0/24")];

function listNode(drafts: readonly Draft[]): Node | undefined {
  const list = new YAMLSeq<Node>();
  list.items = drafts.flatMap((draft) => toNode(draft) ?? []);
  list.flow = list.items.every((item) => isScalar(item) && !item.comment && String(item.value).length < 40);
  return list.items.length > 0 ? list : undefined;
}

function mappingNode(drafts: DraftMapping): Node | undefined {
  const mapping = new YAMLMap();
  for (const [name, draft] of Object.entries(drafts)) {
    const value = toNode(draft);
    if (!value) continue;
    const key = new Scalar(/^[1-9]\d{0,8}$/.test(name) ? Number(name) : name);
    // After a block, a comment would read as belonging to the next key.
    if (isCollection(value) && !value.flow) [key.commentBefore, value.comment] = [value.comment, undefined];
    mapping.items.push(new Pair(key, value));
  }
  return mapping.items.length > 0 ? mapping : undefined;
}

function toNode(draft: Draft): Node | undefined {
  if (draft === undefined) return undefined;
  if (draft instanceof Blank) return toNode(new Remarked(unfilled, draft.wanted));
  if (draft instanceof Remarked) {
    const node = toNode(draft.value);
    return node && Object.assign(node, { comment: ` ${draft.remark}` });
  }
  if (Array.isArray(draft)) return listNode(draft);
  return typeof draft === "object" ? mappingNode(draft as DraftMapping) : new Scalar(draft);
}

export function render(draft: DraftMapping, heading: readonly string[]): string {
  // YAML 1.1, as the loader reads it, so that text such as `no` gets its quotes.
  const document = new Document(undefined, { schema: "yaml-1.1" });
  document.contents = toNode(draft) ?? null;
  const comments = heading.map((line) => `# ${line}\n`).join("");
  return comments + document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
