import { missingProvider } from "../../../rig/cache";
import type { FileSettings } from "../../../rig/environment-file";
import { Rig, type RigOptions } from "../../../rig/rig";
import type { Change } from "../../../rig/terraform";

/** `describe`, or a skip that gives its reason where the platform's provider may be absent and is. */
export function describeOn(platform: string, title: string, body: () => void) {
  const missing = missingProvider(platform);
  // Jest prints no titles for a file whose tests are all skipped.
  if (missing) process.stderr.write(`SKIPPED "${title}": ${missing}.\n`);
  (missing ? describe.skip : describe)(title, body);
}

/** One rig for the tests of the surrounding `describe`, which run in order and build on each other. */
export function useRig(name: string, settings: FileSettings, options?: RigOptions): () => Rig {
  let rig: Rig;
  beforeAll(async () => {
    rig = await Rig.start(name, settings, options);
  });
  afterAll(() => rig?.stop());
  return () => rig;
}

/** The hosts, such as node_3, that own a resource in the plan. */
export function hostsIn(plan: Change[]): string[] {
  const owners = plan.flatMap(
    ({ name }) => /^(?!(?:rule|file|guards|released)_)[a-z][\w-]*?_\d+(?=_|$)/.exec(name) ?? [],
  );
  return [...new Set(owners)].sort();
}

/** The plan as lines such as "replace null_resource.node_1_ready", which read well in a failure. */
export function summary(plan: Change[]): string[] {
  return plan.map(({ action, address }) => `${action} ${address}`);
}

/** What the plan deletes or replaces in the cloud, as against in Terraform's own bookkeeping and files. */
export function destroyedBy(plan: Change[]): string[] {
  const bookkeeping = ["null_resource", "terraform_data", "local_file"];
  return summary(plan.filter(({ type, action }) => !bookkeeping.includes(type) && /delete|replace/.test(action)));
}

export async function machineIds(rig: Rig): Promise<string[]> {
  return (await rig.standIn.machines()).map(({ id }) => id).sort();
}

export async function diskIds(rig: Rig): Promise<string[]> {
  return (await rig.standIn.disks()).map(({ id }) => id).sort();
}

/** Edits the file, and applies exactly the plan that it returns. */
export async function applyEdit(rig: Rig, edit: (settings: FileSettings) => void): Promise<Change[]> {
  rig.edit(edit);
  const plan = await rig.plan();
  await rig.terraform.run("apply", "plan");
  return plan;
}

/** Tries something with an edited file, and puts the file back. */
export async function withEdit<T>(rig: Rig, edit: (settings: FileSettings) => void, action: () => Promise<T>) {
  const before = rig.file.read();
  try {
    rig.edit(edit);
    return await action();
  } finally {
    rig.file.write(before);
    rig.synth();
  }
}

export async function expectAnsibleReachesAll(rig: Rig) {
  const names = rig.emitted.hosts().map(({ name }) => name);
  expect(await rig.emitted.ping()).toEqual(names.sort());
}

export async function expectCleanDestroy(rig: Rig) {
  expect(await rig.standIn.leftovers()).not.toEqual([]);
  await rig.destroy();
  expect(await rig.standIn.leftovers()).toEqual([]);
  expect(await rig.standIn.machines()).toEqual([]);
}
