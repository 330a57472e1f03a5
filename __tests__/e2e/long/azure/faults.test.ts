import { base } from "../../azure/base";
import { faultsTest } from "../../support/faults";

faultsTest({
  base,
  quotaMessage: /exceeding\s+approved\s+Total\s+Regional\s+Cores\s+quota/,
  // The provider records a VM only once its wait has ended. The next deploy makes no second one, and names the id.
  async recoverMachine(rig, hostId) {
    const { output } = await rig.terraform.attempt("apply");
    const id = /"(\/subscriptions\/[^"]+)"\s+already\s+exists/.exec(output)?.[1];
    expect(id).toContain("/virtualMachines/");
    await rig.terraform.run("import", `azurerm_linux_virtual_machine.${hostId}`, id!);
  },
});
