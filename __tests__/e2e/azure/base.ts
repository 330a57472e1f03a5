export const setBase = {
  platform: "azure",
  image: "almalinux-x86_64|almalinux|9-gen2|latest",
  size: "Standard_D4s_v5",
  ssh: { user: "azureuser", allowFrom: ["203.0.113.0/24"] },
  azure: { location: "westus2" },
};

/** Lone VMs, which the tests that every platform shares expect. */
export const base = { ...setBase, azure: { ...setBase.azure, scaleSet: false } };
