import type { FileSettings } from "../../../rig/environment-file";
import { applyEdit, destroyedBy, hostsIn, summary, useRig, withEdit } from "../support/rig";
import { base } from "./base";

describe("naming as existing what Muster made on EC2", () => {
  const rig = useRig("lab", {
    ...base,
    profile: "ansible",
    readiness: false,
    zones: ["us-east-1a"],
    aws: { ...base.aws, natGateway: true },
    pools: { web: { count: 1 }, hidden: { count: 1, aws: { publicIp: false } } },
  });
  const made: Record<string, any> = {};
  const naming = (aws: FileSettings) => (file: FileSettings) => (file.aws = { ...base.aws, ...aws });

  beforeAll(async () => {
    await rig().apply();
    const { resources } = JSON.parse((await rig().terraform.run("show", "-json")).stdout).values.root_module;
    for (const { address, values } of resources) made[address] = values;
  });
  const subnet = (tier: string) => made[`aws_subnet.${tier}["us-east-1a"]`].id;

  it("deletes nothing for one of its subnets, or for its key pair", async () => {
    const edit = naming({ subnets: [subnet("public")], keyPair: made["aws_key_pair.login[0]"].key_name });
    const plan = await withEdit(
      rig(),
      (file) => (edit(file), delete file.zones),
      () => rig().plan(),
    );
    expect([destroyedBy(plan), hostsIn(plan)]).toEqual([[], []]);
  });

  it("deletes nothing for its VPC, whose hosts stay and whose new hosts join the same subnets", async () => {
    const before = await rig().standIn.leftovers();
    const plan = await applyEdit(rig(), naming({ vpc: made["aws_vpc.cluster"].id }));
    expect([destroyedBy(plan), hostsIn(plan)]).toEqual([[], []]);
    expect(summary(plan)).toEqual(expect.arrayContaining(["forget aws_route.to_internet", "forget aws_route.to_nat"]));
    expect(await rig().standIn.leftovers()).toEqual(before);

    rig().edit(({ pools }) => (pools.web.count = pools.hidden.count = 2));
    const interfaces = (await rig().plan()).filter(({ type }) => type === "aws_network_interface");
    expect(Object.fromEntries(interfaces.map(({ name, after }) => [name, after!.subnet_id]))).toEqual({
      web_2_interface: subnet("public"),
      hidden_2_interface: subnet("private"),
    });
  });
});
