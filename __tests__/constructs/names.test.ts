import { TerraformElement, Testing } from "cdktf";
import { mergeLayers } from "../../model/layers";
import { ClusterStack } from "../../stacks/cluster-stack";
import { base as loneVms, setBase } from "../e2e/azure/base";
import { bases } from "../e2e/support/matrix";
import { clusterOf, example, loadFile } from "../support/clusters";

const existing = (name: string) => ({ name, existing: true });
/** What makes each platform declare its optional parts too. */
const extras: Record<string, object> = {
  openstack: { openstack: { antiAffinity: "soft", floatingIpPool: "public", securityGroups: ["old"] } },
  aws: { aws: { elasticIp: true, natGateway: true, spot: true } },
  linode: { linode: { vpcRange: "10.8.0.0/22" } },
  azure: { azure: { publicAddress: true } },
  vsphere: { vsphere: { antiAffinity: true } },
};
const inSharedSubnet = {
  azure: { resourceGroup: existing("rg"), network: existing("vnet"), subnet: existing("shared") },
};
const common = { profile: "ansible", steps: ["true"], rerunSteps: 1, stateful: true };
const files = [...bases, loneVms, ...[setBase, loneVms].map((base) => mergeLayers([base, inSharedSubnet]))].map(
  (base: any) => mergeLayers([base, extras[base.platform] as any, common]),
);

function stackOf(file: object) {
  const app = Testing.app();
  return new ClusterStack(app, clusterOf(file), { projectFolder: app.outdir });
}

/** Every word of every construct's id that could be a pool's or a disk's name. */
function wordsIn(file: object) {
  const ids = stackOf(file)
    .node.findAll()
    .map(({ node }) => node.id.toLowerCase());
  return ids
    .flatMap((id) => id.split("_"))
    .filter((word) => /^[a-z][a-z0-9-]{0,19}$/.test(word) && !word.endsWith("-"));
}

/** Two constructs with one id throw. Two elements with one address would be merged without a word. */
function sharedAddresses(file: object) {
  const elements = stackOf(file).node.findAll().filter(TerraformElement.isTerraformElement);
  const addresses = elements.flatMap((element) => {
    const { resource = {}, data = {}, locals = {} } = element.toTerraform();
    return Object.entries<any>({ resource, data, local: { locals } }).flatMap(([kind, types]) =>
      Object.entries<object>(types).flatMap(([type, named]) =>
        Object.keys(named).map((name) => `${kind}.${type}.${name}`),
      ),
    );
  });
  const seen = new Set<string>();
  return addresses.filter((address) => seen.size === seen.add(address).size);
}

const named = (names: string[], settings: (index: number) => object) =>
  Object.fromEntries(names.map((name, index) => [name, settings(index)]));
const withNames = (file: object, pools: string[], disks: string[]) => ({
  ...file,
  pools: named(pools, () => ({ count: 2 })),
  disks: named(disks, () => ({ sizeGiB: 10 })),
});
// Ansible keeps "all" for itself, and check says so.
const words = [
  ...new Set(
    [...files.map((file) => withNames(file, ["node"], ["data"])), example("vsphere-openshift")].flatMap(wordsIn),
  ),
].filter((word) => word !== "all");

it("finds the words that Muster's own ids are made of", () => {
  expect(words).toEqual(expect.arrayContaining(["members", "pool", "ready", "generation", "flavor", "image"]));
});

describe.each(files.map((file) => [file.platform, file] as const))("on %s (%#)", (_, file) => {
  it("any of them can name a pool", () => {
    expect(sharedAddresses(withNames(file, words, ["data"]))).toEqual([]);
  });

  it("any of them can name a disk", () => {
    expect(words.flatMap((word) => sharedAddresses(withNames(file, ["node"], [word])))).toEqual([]);
  }, 120_000);
});

it("any of them that check passes can name an OpenShift 4 pool or host", () => {
  const oak = example("vsphere-openshift", { vsphere: { subnet: "192.0.0.0/16" } });
  const free = words.filter((word) => !(word in oak.pools));
  const pools = named(free, (index) => ({ vsphere: { firstAddress: `192.0.${10 + index}.1` } }));
  expect(sharedAddresses(mergeLayers([oak, { pools }]))).toEqual([]);
  const withHost = (name: string) => mergeLayers([oak, { pools: { worker: { hosts: { 1: { name } } } } }]);
  for (const file of words.map(withHost).filter((each) => loadFile(each).cluster))
    expect(sharedAddresses(file)).toEqual([]);
}, 120_000);
