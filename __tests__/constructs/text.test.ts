import { mergeLayers } from "../../model/layers";
import { settingsSchema } from "../../model/schema";
import { listSettings, shapeOf, type Schema } from "../../model/setting";
import { literal, quoted, slot } from "../../constructs/text";
import { clusterOf, example, exampleNames, loadFile, synth } from "../support/clusters";

it("escapes what Terraform would evaluate, and nothing else", () => {
  expect(literal({ "${key}": ["a ${b} %{c} $d \\n"] })).toEqual({ "$${key}": ["a $${b} %%{c} $d \\n"] });
});

it("puts a slot's expression in its place, even straight after a sign", () => {
  expect(quoted(`"$${slot("var.x")}\n`)).toBe('"\\"${"$"}${var.x}\\n"');
});

const bait = "a${bait}";

function baitFor(schema: Schema): unknown {
  const shape = shapeOf(schema);
  if (shape.type === "union") return baitFor(shape.options[0]!);
  if (shape.type === "array") return [baitFor(shape.item)];
  return shape.type === "record" ? { key: bait } : bait;
}

it.each(exampleNames)("lets no setting of %s reach Terraform as an expression", (name) => {
  const { platform, profile, hosts } = clusterOf(example(name), { name });
  const last = hosts.at(-1)!;
  const tried: string[] = [];
  const evaluated = listSettings(settingsSchema([platform], [profile])).flatMap(({ path, schema, declaration }) => {
    const disk = path.startsWith("disks.") ? { disks: { extra: { sizeGiB: 16 } } } : {};
    const patch = mergeLayers([
      disk,
      path
        .replace("*", "extra")
        .split(".")
        .reduceRight((value, key) => ({ [key]: value }), baitFor(schema)) as any,
    ]);
    const level = declaration!.levels[0];
    const file = example(
      name,
      level === "top"
        ? patch
        : { pools: { [last.pool.name]: level === "pool" ? patch : { hosts: { [last.number]: patch } } } },
    );
    if (!loadFile(file, { name }).cluster) return [];
    tried.push(path);
    return JSON.stringify({ ...synth(file, { name }), terraform: undefined }).includes(bait) ? [path] : [];
  });
  expect(tried).toEqual(expect.arrayContaining(["vars"]));
  expect(evaluated).toEqual([]);
});
