import { destroyedBy, summary, useRig } from "../support/rig";
import { base } from "./base";

describe("naming as existing what Muster made on Azure", () => {
  const rig = useRig("lab", { ...base, profile: "ansible", readiness: false, pools: { web: {} } });

  it("deletes nothing, and leaves the subnet its way out", async () => {
    await rig().apply();
    rig().edit(({ azure }) => {
      azure.resourceGroup = { name: "lab-westus2", existing: true };
      azure.network = { name: "lab-vnet", existing: true };
      azure.subnet = { name: "lab-subnet", existing: true };
    });
    const plan = await rig().plan();
    expect(destroyedBy(plan)).toEqual([]);
    expect(summary(plan)).toContain("forget azurerm_nat_gateway.cluster");
  });
});
