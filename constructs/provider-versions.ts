/**
 * The exact provider versions that Muster is tested with.
 * Terraform's lock file lives inside cdktf.out, which is thrown away, so a range would float.
 */
export const providerVersions = {
  openstack: { source: "terraform-provider-openstack/openstack", version: "3.4.0" },
  aws: { source: "hashicorp/aws", version: "6.46.0" },
  linode: { source: "linode/linode", version: "3.13.0" },
  azurerm: { source: "hashicorp/azurerm", version: "4.74.0" },
  vsphere: { source: "vmware/vsphere", version: "2.16.1" },
  dns: { source: "hashicorp/dns", version: "3.5.0" },
  null: { source: "hashicorp/null", version: "3.3.0" },
  local: { source: "hashicorp/local", version: "2.9.0" },
  tls: { source: "hashicorp/tls", version: "4.3.0" },
} as const;

export type ProviderName = keyof typeof providerVersions;
