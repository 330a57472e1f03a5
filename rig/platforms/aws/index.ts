import { ApiError, forward, type ApiReply, type ApiRequest } from "../../api-server";
import type { Firewall, ListedDisk, ListedMachine, RigContext, StandIn, StartStandIn } from "../../stand-in";
import { ruleOfExistingGroups } from "../../stand-in";
import { existingIn, type Existing } from "./existing";
import { asRunningMachine, type Instance } from "./instances";
import { startMoto, type Moto } from "./moto";

/** The actions after which a machine may answer differently on SSH. */
const changesMachines = /^(?:(?:Run|Start|Stop|Terminate)Instances|(?:Attach|Detach|Modify)Volume|\w+Address)$/;

function errorBody(status: number, message: string, code?: string): string {
  const name = code ?? (status === 429 ? "RequestLimitExceeded" : "InternalError");
  const text = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<Response><Errors><Error><Code>${name}</Code><Message>${text}</Message></Error></Errors></Response>`;
}

/** moto behind the rig's server, which keeps the test hosts in step with its instances. */
export class Ec2StandIn implements StandIn {
  readonly env: Readonly<Record<string, string>>;
  private lastUpdate: Promise<void> = Promise.resolve();
  private lastLaunch: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: RigContext,
    private readonly moto: Moto,
    endpoint: string,
  ) {
    this.env = { ...moto.credentials, AWS_ENDPOINT_URL: endpoint };
  }

  async answer(request: ApiRequest): Promise<ApiReply> {
    const parameters = new URLSearchParams(request.body.toString());
    const action = parameters.get("Action") ?? "";
    // The provider asks this as it starts, so an edited file is seen in time.
    if (action === "GetCallerIdentity") await this.seed();
    if (action === "DescribeImages") await this.offerImage(parameters);
    const reply = await (action === "RunInstances" ? this.launch(request) : forward(request, this.moto.origin));
    if (changesMachines.test(action)) await this.updateHosts();
    return reply;
  }

  async machines(): Promise<ListedMachine[]> {
    const instances = await this.moto.call<Instance[]>("instances");
    return instances.map(({ id, name, addresses }) => ({ id, name, addresses }));
  }

  async firewalls(): Promise<Firewall[]> {
    const firewalls = await this.moto.call<(Firewall & { hasExistingGroup: boolean })[]>("firewalls");
    return firewalls.map(({ addresses, rules, hasExistingGroup }) => ({
      addresses,
      rules: hasExistingGroup ? [...rules, ruleOfExistingGroups] : rules,
    }));
  }

  async disks(): Promise<ListedDisk[]> {
    const volumes = await this.moto.call<ListedDisk[]>("data_volumes");
    return volumes.map(({ id, sizeGiB, machineId }) => ({ id, sizeGiB, machineId }));
  }

  leftovers(): Promise<string[]> {
    return this.moto.call("leftovers");
  }

  publishNewerImage(): Promise<void> {
    return this.moto.call("publish_newer_images");
  }

  withdrawImages(): Promise<void> {
    return this.moto.call("withdraw_images");
  }

  async createMachine(wanted: { name: string; diskSizeGiB: number }): ReturnType<StandIn["createMachine"]> {
    const { size, subnets } = await this.seed();
    const id = await this.moto.call<string>("create_machine", {
      name: wanted.name,
      size,
      subnet: subnets[0] ?? null,
      key_pair: "libra",
      disk_size: wanted.diskSizeGiB,
    });
    await this.updateHosts();
    const machine = (await this.machines()).find((each) => each.id === id);
    const disk = (await this.disks()).find(({ machineId }) => machineId === id);
    if (!machine || !disk) throw new Error(`moto does not list ${id} with its disk`);
    return { machine, disk };
  }

  async deleteMachine(id: string): Promise<void> {
    await this.moto.call("delete_machine", { id });
    await this.updateHosts();
  }

  /** openshift-ansible's default group and key pair are always there, for `createMachine`. */
  private async seed(): Promise<Existing> {
    const existing = existingIn(this.context.settings());
    const { region, vpc, subnets, groups, keyPairs, profiles } = existing;
    await this.moto.call("use_region", { region });
    await this.moto.call("seed", {
      vpc,
      subnets,
      groups: [...groups, "public"],
      key_pairs: [...keyPairs, "libra"],
      profiles,
      public_key: this.context.publicKey,
    });
    return existing;
  }

  /** A profile may choose the image, so the file does not tell which ones must exist. */
  private async offerImage(parameters: URLSearchParams): Promise<void> {
    const id = parameters.get("ImageId.1");
    const nameFilter = [...parameters].find(([key, value]) => key.endsWith(".Name") && value === "name")?.[0];
    const pattern = nameFilter ? parameters.get(nameFilter.replace(/Name$/, "Value.1")) : id;
    if (pattern) await this.moto.call("offer_image", { owner: parameters.get("Owner.1") ?? "self", pattern, id });
  }

  /** One launch at a time, so that the quota is exact. */
  private launch(request: ApiRequest): Promise<ApiReply> {
    const launched = this.lastLaunch.then(async () => {
      const quota = this.context.faults.machineQuota;
      if (quota !== undefined && (await this.machines()).length >= quota) {
        const message = "You have requested more vCPU capacity than your current vCPU limit allows.";
        throw new ApiError(400, message, "VcpuLimitExceeded");
      }
      return forward(request, this.moto.origin);
    });
    this.lastLaunch = launched.catch(() => undefined);
    return launched;
  }

  /** In turn, so that an older picture never overwrites a newer one. */
  private updateHosts(): Promise<void> {
    const { hosts } = this.context;
    return (this.lastUpdate = this.lastUpdate.then(async () => {
      for (const instance of await this.moto.call<Instance[]>("changed_instances")) {
        if (instance.running) hosts.put(asRunningMachine(instance));
        else hosts.remove(instance.id);
      }
    }));
  }
}

export const startStandIn: StartStandIn = async (context) => {
  const [moto, api] = await Promise.all([startMoto(context), context.serve({ errorBody })]);
  const standIn = new Ec2StandIn(context, moto, api.url);
  api.route("POST", "/", (request) => standIn.answer(request));
  return standIn;
};
