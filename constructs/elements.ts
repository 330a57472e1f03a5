import { TerraformDataSource, TerraformElement, TerraformLocal, type TerraformResource } from "cdktf";
import type { Construct } from "constructs";

/** Makes the construct's own id its logical id, so that state never depends on where the construct sits. */
export function pin<T extends TerraformElement>(element: T): T {
  element.overrideLogicalId(element.node.id);
  return element;
}

/** Declares a local and returns the bare expression that reads it. */
export function local(scope: Construct, name: string, value: unknown): string {
  pin(new TerraformLocal(scope, name, value));
  return `local.${name}`;
}

/** A resource's or data source's address, for expressions, `depends_on` and `replace_triggered_by`. */
export function addressOf(element: TerraformResource | TerraformDataSource): string {
  return `${TerraformDataSource.isTerraformDataSource(element) ? "data." : ""}${element.terraformResourceType}.${element.friendlyUniqueId}`;
}

/** Top-level blocks that cdktf has no class for, such as `moved` between keys, or `check`. */
export class RawBlocks extends TerraformElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly blocks: object,
  ) {
    super(scope, id);
  }

  override toTerraform(): object {
    return this.blocks;
  }
}

/**
 * Whichever of these resources the state has, it drops, and the things themselves live on. For what Muster may have made,
 * once the file names it as existing.
 */
export function forget(scope: Construct, id: string, addresses: readonly string[]): void {
  new RawBlocks(scope, `forget_${id}`, { removed: addresses.map((from) => ({ from, lifecycle: { destroy: false } })) });
}

/** Makes each key's value once, for things that many hosts share, such as an image look-up. */
export function once<T>(make: (key: string, index: number) => T): (key: string) => T {
  const made = new Map<string, T>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key, made.size));
    return made.get(key) as T;
  };
}

/**
 * Imports an existing thing as this resource; `id` is an attribute's value.
 * cdktf's own `importFrom` runs Terraform during synth to ask its version, and synth must need only Node.
 */
export function importAs(resource: TerraformResource, id: string): void {
  new RawBlocks(resource, "import", { import: [{ to: addressOf(resource), id }] });
}

/** The addresses of all that is imported below this scope. */
export function importedAddresses(scope: Construct): Set<string> {
  const blocks = scope.node.findAll().filter((each) => each instanceof RawBlocks);
  const imports = blocks.flatMap((each) => (each.toTerraform() as { import?: { to: string }[] }).import ?? []);
  return new Set(imports.map(({ to }) => to));
}
