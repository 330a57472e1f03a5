import { LocalProvider } from "@cdktf/provider-local/lib/provider";
import { NullProvider } from "@cdktf/provider-null/lib/provider";
import { TlsProvider } from "@cdktf/provider-tls/lib/provider";
import type { TerraformStack } from "cdktf";
import { builderOf, workloadOf } from "../constructs/builders";
import { providerVersions } from "../constructs/provider-versions";
import type { Cluster } from "../model/cluster";

/** Adds every provider that the cluster needs, each pinned to the version tested. */
export function addProviders(stack: TerraformStack, cluster: Cluster): void {
  const providers = [
    builderOf(cluster).provider(stack, cluster),
    ...(workloadOf(cluster)?.providers?.(stack, cluster) ?? []),
    new NullProvider(stack, "null"),
    new LocalProvider(stack, "local"),
    new TlsProvider(stack, "tls"),
  ];
  for (const { terraformResourceType: name } of providers) {
    stack.addOverride(`terraform.required_providers.${name}`, providerVersions[name as keyof typeof providerVersions]);
  }
  // For ephemeral variables, which keep keys out of plan files.
  stack.addOverride("terraform.required_version", ">= 1.10");
}
