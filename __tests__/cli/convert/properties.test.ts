import fc from "fast-check";
import { parse, stringify } from "yaml";
import { shellWord } from "../../../model/formats";
import { converted, samples, type Texts } from "../../support/conversions";

const seeded = { seed: 7, numRuns: Number(process.env.MUSTER_PROPERTY_RUNS ?? 60) };
const originals: [string, Texts][] = [
  ["kubernetes", samples("kubernetes", "terraform.tfvars")],
  ["nomad", samples("nomad", "vars", "server-vars")],
  ["openshift3", samples("openshift3", "cluster.env", "vars.online.shop.yml")],
  ["muchos", samples("muchos", "muchos.props", "azure_multiple_vmss_vars.yml")],
  ["openshift4", samples("openshift4", "inventory.yaml", "vault.yaml")],
];

/** Either a mapping of settings, or a fault with its place: never a crash. */
async function expectResultOrFault(kind: string, files: Texts) {
  const outcome = await converted(kind, files).catch((error) => error);
  if ("settings" in outcome) expect(outcome.settings.profile).toBe(kind);
  else if (outcome.name === "UserError") expect(outcome.message).toMatch(/^[\w.-]+:\d+ \S/);
  else throw outcome;
}

const signs = fc.constantFrom(
  ..."[]{}()\"'`$%&*!#:=|<>\\\t\n -",
  "{{ a }}",
  "<<",
  "__proto__",
  "constructor",
  "1e999",
  "99999999",
);
const slip = fc.record({
  file: fc.nat(),
  at: fc.nat(),
  drop: fc.nat(12),
  insert: fc.oneof(signs, fc.string({ unit: "binary", maxLength: 3 })),
});

it.each(originals)("%s survives slips of the hand", (kind, files) =>
  fc.assert(
    fc.asyncProperty(fc.array(slip, { minLength: 1, maxLength: 3 }), (slips) => {
      const edited = { ...files };
      const names = Object.keys(files);
      for (const { file, at, drop, insert } of slips) {
        const name = names[file % names.length];
        const start = at % edited[name].length;
        edited[name] = edited[name].slice(0, start) + insert + edited[name].slice(start + drop);
      }
      return expectResultOrFault(kind, edited);
    }),
    seeded,
  ),
);

function placesIn(value: any): [any, string][] {
  return typeof value === "object" && value
    ? Object.keys(value).flatMap((key) => [[value, key] as [any, string], ...placesIn(value[key])])
    : [];
}

it.each([
  ["nomad", "server-vars"],
  ["openshift3", "vars.online.shop.yml"],
  ["muchos", "azure_multiple_vmss_vars.yml"],
  ["openshift4", "inventory.yaml"],
])("%s survives a value of any shape at any key of %s", (kind, name) => {
  const files = new Map(originals).get(kind)!;
  return fc.assert(
    fc.asyncProperty(fc.nat(), fc.oneof(signs, fc.jsonValue({ maxDepth: 2 })), (index, value) => {
      const content = parse(files[name], { merge: true });
      const places = placesIn(content);
      const [parent, key] = places[index % places.length];
      parent[key] = value;
      return expectResultOrFault(kind, { ...files, [name]: stringify(content) });
    }),
    seeded,
  );
});

it("carries any text over unchanged", () => {
  const anyText = fc
    .string({ unit: fc.oneof(signs, fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 })), minLength: 1 })
    .filter((text) => text === text.trim());
  return fc.assert(
    fc.asyncProperty(anyText, async (text) => {
      const fromShell = await converted("openshift3", { "env.sh": `export ec2_instance_type=${shellWord(text)}` });
      const fromYaml = await converted("nomad", { vars: `type: !unsafe ${JSON.stringify(text)}` });
      expect([fromShell.settings.size, fromYaml.settings.size]).toEqual([text, text]);
    }),
    seeded,
  );
});
