import { endpoints } from "../../../rig/platforms/openstack/keystone";
import { token } from "../../../rig/platforms/openstack/requests";
import { applyEdit, describeOn, summary, useRig } from "../support/rig";
import { base } from "./base";

describeOn("openstack", "a flavor given by its id", () => {
  const rig = useRig("lab", { ...base, profile: "ansible", readiness: false, pools: { flavor: {} } });
  const compute = async (path: string): Promise<any> => {
    const url = new URL(endpoints.compute + path, rig().env.OS_AUTH_URL);
    return (await fetch(url, { headers: { "x-auth-token": token } })).json();
  };

  it("is the same as by its name", async () => {
    await rig().apply();
    const { id } = (await compute("/flavors/detail")).flavors.find(({ name }: any) => name === "m1.tiny");
    await applyEdit(rig(), (file) => (file.size = id));
    const [machine] = await rig().standIn.machines();
    expect((await compute(`/servers/${machine!.id}`)).server.flavor.id).toBe(id);
    rig().edit((file) => (file.size = "m1.tiny"));
    expect(summary(await rig().plan())).toEqual([]);
  });
});
