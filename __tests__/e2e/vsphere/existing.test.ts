import type { FileSettings } from "../../../rig/environment-file";
import { describeOn, destroyedBy, hostsIn, summary, useRig, withEdit } from "../support/rig";
import { base } from "./base";

describeOn("vsphere", "naming as existing what Muster made on vSphere", () => {
  const ova = { url: "https://images.example.net/rocky.ova", sha256: "0".repeat(64) };
  const rig = useRig("lab", {
    ...base,
    image: undefined,
    profile: "ansible",
    readiness: false,
    vsphere: { ...base.vsphere, ova },
    pools: { web: {} },
  });
  beforeAll(() => rig().apply());

  it("does not delete its folder", async () => {
    const edit = ({ vsphere }: FileSettings) => (vsphere.existingFolder = true);
    expect(summary(await withEdit(rig(), edit, () => rig().plan()))).toEqual(["forget vsphere_folder.machines"]);
  });

  it("does not delete the library of its OVA", async () => {
    const { sha256 } = rig().file.read().vsphere.ova;
    const image = `lab-${sha256.slice(0, 12)}`;
    // Written past the stand-in, which would otherwise make what the file calls existing a second time.
    const file = rig().file.read();
    rig().edit((settings) => Object.assign(settings, { image, vsphere: { ...base.vsphere, library: "lab" } }));
    rig().file.write(file);
    const plan = await rig().plan();
    expect([destroyedBy(plan), hostsIn(plan)]).toEqual([[], []]);
    expect(summary(plan)).toContain("forget vsphere_content_library.images");
  });
});
