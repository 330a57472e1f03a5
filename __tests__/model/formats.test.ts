import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { parse } from "yaml";
import { shellWord, toAnsibleYaml, toYaml } from "../../model/formats";
import { awkwardText } from "../support/texts";

it("takes any text through a real shell unchanged", () => {
  const texts = fc.sample(awkwardText, { seed: 3, numRuns: 300 });
  const printed = execFileSync("sh", ["-s"], {
    input: texts.map((text) => `printf '%s\\0' ${shellWord(text)}`).join("\n"),
  });
  expect(printed.toString().split("\0").slice(0, -1)).toEqual(texts);
});

it("takes any text through YAML unchanged, as a key and as a value", () => {
  fc.assert(
    fc.property(awkwardText, (text) =>
      expect(parse(toYaml({ [text]: [text] }), { version: "1.1" })).toEqual({ [text]: [text] }),
    ),
    { seed: 4, numRuns: 300 },
  );
});

it("marks text that Ansible would evaluate", () => {
  expect(toAnsibleYaml({ a: "{{ lookup('pipe', 'id') }}", b: "plain" })).toBe(
    `a: !unsafe "{{ lookup('pipe', 'id') }}"\nb: "plain"\n`,
  );
});
