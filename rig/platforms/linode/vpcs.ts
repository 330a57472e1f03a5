import * as v from "valibot";
import { addressToNumber, numberToAddress } from "../../../model/values";
import type { ApiRequest, ApiServer } from "../../api-server";
import type { Account, Linode, Subnet, Vpc, VpcInterface } from "./account";
import { bodyOf, found, labelOf, now, pageOf, refuseIf, refuseTakenLabel } from "./protocol";

const label = labelOf(1, 64, /^(?!.*--)[a-zA-Z0-9-]+$/);

export const newInterface = v.object({
  purpose: v.literal("vpc"),
  primary: v.optional(v.boolean()),
  subnet_id: v.number(),
  ipv4: v.object({ nat_1_1: v.literal("any") }),
});

function interfacesIn(account: Account, subnet: Subnet): VpcInterface[] {
  return [...account.linodes.values()]
    .flatMap(({ configs }) => [...configs.values()].flatMap(({ interfaces }) => interfaces))
    .filter(({ subnet_id }) => subnet_id === subnet.id);
}

export function joinSubnet(account: Account, linode: Linode, wanted: v.InferOutput<typeof newInterface>): VpcInterface {
  const vpc = found([...account.vpcs.values()].find(({ subnets }) => subnets.has(wanted.subnet_id)));
  const subnet = found(vpc.subnets.get(wanted.subnet_id));
  refuseIf(vpc.region !== linode.region, "The VPC and the Linode must be in one region", "interfaces");
  const [start = "", bits] = subnet.ipv4.split("/");
  const taken = new Set(interfacesIn(account, subnet).map(({ ipv4 }) => ipv4.vpc));
  // The first two and the last two addresses are reserved.
  let offset = 2;
  while (taken.has(numberToAddress(addressToNumber(start) + offset))) offset++;
  refuseIf(offset >= 2 ** (32 - Number(bits)) - 2, "The subnet has no free address", "interfaces");
  const ipv4 = { vpc: numberToAddress(addressToNumber(start) + offset), nat_1_1: linode.publicAddress };
  return { ...wanted, id: account.nextId(), vpc_id: vpc.id, ipv4 };
}

export function routeVpcs(api: ApiServer, account: Account): void {
  const vpcOf = (request: ApiRequest): Vpc => found(account.vpcs.get(Number(request.param("id"))));
  const subnetOf = (request: ApiRequest): Subnet => found(vpcOf(request).subnets.get(Number(request.param("subnet"))));
  const times = { created: now(), updated: now() };
  const describe = (vpc: Vpc): object => ({ ...vpc, ...times, description: "", subnets: [...vpc.subnets.values()] });

  api.route("GET", "/v4/vpcs", (request) => pageOf(request, [...account.vpcs.values()].map(describe)));
  api.route("GET", "/v4/vpcs/:id/subnets", (request) => pageOf(request, vpcOf(request).subnets.values()));
  api.route("POST", "/v4/vpcs", (request) => {
    const wanted = bodyOf(request, v.object({ label, region: v.string() }));
    refuseTakenLabel(wanted.label, account.vpcs.values());
    const vpc: Vpc = { ...wanted, id: account.nextId(), subnets: new Map() };
    account.vpcs.set(vpc.id, vpc);
    return { body: describe(vpc) };
  });
  api.route("GET", "/v4/vpcs/:id", (request) => ({ body: describe(vpcOf(request)) }));
  api.route("DELETE", "/v4/vpcs/:id", (request) => {
    const { id, subnets } = vpcOf(request);
    for (const subnet of subnets.values()) refuseIf(interfacesIn(account, subnet).length, "The VPC has Linodes");
    account.vpcs.delete(id);
    return { body: {} };
  });

  api.route("POST", "/v4/vpcs/:id/subnets", (request) => {
    const wanted = bodyOf(request, v.object({ label, ipv4: v.string() }));
    const { subnets } = vpcOf(request);
    refuseTakenLabel(wanted.label, subnets.values());
    const subnet = { ...wanted, ...times, id: account.nextId() };
    subnets.set(subnet.id, subnet);
    return { body: subnet };
  });
  api.route("GET", "/v4/vpcs/:id/subnets/:subnet", (request) => ({ body: subnetOf(request) }));
  api.route("DELETE", "/v4/vpcs/:id/subnets/:subnet", (request) => {
    refuseIf(interfacesIn(account, subnetOf(request)).length, "The subnet has Linodes");
    vpcOf(request).subnets.delete(subnetOf(request).id);
    return { body: {} };
  });
}
