// What a machine reads through guestinfo when it first boots.
import type { Cluster, Host } from "../../model/cluster";
import { staticNetwork, vsphereSettings, type StaticNetwork } from "../../model/platforms/vsphere";
import type { FirstBoot } from "../machine";
import { interpolate, literal, quoted } from "../text";

type ExtraConfig = Record<string, string>;

/** Terraform cannot unpack the first-boot data, so the login record has a key of its own. */
export const loginKey = "muster.login";

function guestinfo(name: string, expression: string): ExtraConfig {
  return {
    [`guestinfo.${name}`]: interpolate(`base64gzip(${expression})`),
    [`guestinfo.${name}.encoding`]: "gzip+base64",
  };
}

/** cloud-init's network configuration, version 2. */
function networkConfig(host: Host, { address, prefixLength, gateway, nameservers }: StaticNetwork): object {
  const name = vsphereSettings.of(host).interface;
  const { domain } = host.settings;
  const card = {
    // Netplan goes by the driver. cloud-init's other renderers go by the name alone.
    match: name === undefined ? { driver: "vmxnet3" } : undefined,
    addresses: [`${address}/${prefixLength}`],
    routes: gateway && [{ to: "0.0.0.0/0", via: gateway }],
    nameservers: { addresses: nameservers, search: domain === undefined ? [] : [domain] },
  };
  return { version: 2, ethernets: { [name ?? "ens192"]: card } };
}

function forCloudInit(cluster: Cluster, host: Host, userData: string): ExtraConfig {
  const network = staticNetwork(host);
  const metadata = {
    "instance-id": `${cluster.name}-${host.id}`,
    "local-hostname": host.fqdn,
    network: network && networkConfig(host, network),
  };
  return { ...guestinfo("metadata", quoted(JSON.stringify(metadata))), ...guestinfo("userdata", userData) };
}

/** dracut's arguments, which Afterburn adds so that Ignition has a network to fetch from. */
function networkArguments(host: Host, { address, netmask, gateway = "", nameservers }: StaticNetwork): string {
  const fields = [address, "", gateway, netmask, host.fqdn, vsphereSettings.of(host).interface ?? "", "none"];
  return [`ip=${fields.join(":")}`, ...nameservers.map((server) => `nameserver=${server}`)].join(" ");
}

function forIgnition(host: Host, config: string): ExtraConfig {
  const network = staticNetwork(host);
  return {
    ...guestinfo("ignition.config.data", `sensitive(${config})`),
    ...(network && { "guestinfo.afterburn.initrd.network-kargs": literal(networkArguments(host, network)) }),
    "guestinfo.hostname": literal(host.fqdn),
  };
}

export function extraConfig(cluster: Cluster, host: Host, firstBoot: FirstBoot): ExtraConfig {
  const { format, expression, loginRecord } = firstBoot;
  return {
    [loginKey]: literal(loginRecord),
    ...(format === "ignition" ? forIgnition(host, expression) : forCloudInit(cluster, host, expression)),
    // Lets the guest tell time that the hypervisor took from time that it was idle.
    "stealclock.enable": "TRUE",
  };
}
