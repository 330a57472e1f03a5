import { providerVersions } from "../../constructs/provider-versions";
import { unpackagedProviders } from "../cache";
import { guestImage } from "../guest/image";
import { realHostImage } from "../hosts/real/image";
import { conda, debian, goBuild, goInstall, goProvider, type Source, terraformRegistry } from "./sources";

const condaProviders = (["aws", "azurerm", "dns", "local", "null", "tls"] as const).map(
  (name) => `terraform-provider-${name}=${providerVersions[name].version}`,
);

/** Everything that the rig runs, in the order of installing. */
export const parts: Readonly<Record<string, Source>> = {
  hosts: debian([
    "iproute2",
    "openssh-client",
    "openssh-server",
    "openssl",
    "python3",
    "sudo",
    "uidmap",
    "curl",
    "unzip",
  ]),
  "real-host-tools": debian(["mmdebstrap", "nftables"]),
  "real-hosts": realHostImage,
  terraform: conda(["terraform=1.15.5", ...condaProviders], ["terraform"]),
  tools: conda(
    ["moto=5.1.22", "flask", "flask-cors", "ansible-core", "shellcheck"],
    ["moto_server", "ansible", "ansible-inventory", "ansible-playbook", "shellcheck"],
  ),
  openstack: goProvider("openstack", "github.com/terraform-provider-openstack/terraform-provider-openstack/v3"),
  "registry-providers": terraformRegistry(unpackagedProviders),
  "vcenter-simulator": goBuild("rig/platforms/vsphere/simulator"),
  // No registry has govc. Its commands are a package of govmomi, which the launcher runs under this name.
  govc: goBuild("rig/platforms/vsphere/simulator"),

  "openshift-services": debian(["apache2-bin", "bind9", "bind9-dnsutils", "bind9-utils", "haproxy", "ignition", "jq"]),
  kubernetes: conda(["kubernetes-server", "kubernetes-client", "etcd"], ["kube-apiserver", "kubectl", "etcd"]),

  benchmarks: debian(["time"]),
  opentofu: conda(["opentofu=1.11.5"], ["tofu"]),
  postgresql: debian(["postgresql"]),
  otfd: goInstall("github.com/leg100/otf/cmd/otfd@v0.6.3"),
  qemu: debian(["e2fsprogs", "genisoimage", "mmdebstrap", "qemu-system-x86", "qemu-utils"]),
  guest: guestImage,
};
