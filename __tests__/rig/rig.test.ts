import { Rig } from "../../rig/rig";

it("refuses to start outside the sealed namespace", async () => {
  await expect(Rig.start("lab", {})).rejects.toThrow("only in its sealed namespace");
});
