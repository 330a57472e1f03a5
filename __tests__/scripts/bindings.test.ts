import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { providerVersions } from "../../constructs/provider-versions";
import { packageRoot } from "../../model/templates";

const read = (...path: string[]) => readFileSync(join(packageRoot, ...path), "utf8");

describe.each(["openstack", "linode"] as const)("the committed bindings of %s", (provider) => {
  const modules = readdirSync(join(packageRoot, "providers", provider));

  it("are the modules that its constructs import, and no others", () => {
    const sources = readdirSync(join(packageRoot, "constructs", provider)).map((file) =>
      read("constructs", provider, file),
    );
    const imported = [...sources.join().matchAll(/\/providers\/\w+\/([\w-]+)"/g)].map(([, name]) => name);
    expect(new Set(modules)).toEqual(new Set(imported));
  });

  it.each(modules)("have %s from the pinned version, without the provider's prose", (name) => {
    const code = read("providers", provider, name, "index.ts");
    expect(code).toContain(`providerVersion: "${providerVersions[provider].version}"`);
    expect(code).not.toContain("/*");
  });
});
