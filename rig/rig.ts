import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { isIP } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App } from "cdktf";
import type { Cluster } from "../model/cluster";
import { parallelismOf } from "../model/parallelism";
import { variablesOf } from "../model/variables";
import { ClusterStack } from "../stacks/cluster-stack";
import type { LoggedRequest } from "./api-server";
import { projectRoot } from "./cache";
import { selfSignedCertificate } from "./certificate";
import { Emitted } from "./emitted";
import { EnvironmentFile, type FileSettings, liftProtection } from "./environment-file";
import type { Faults } from "./faults";
import { Hosts } from "./hosts";
import type { HostKind } from "./hosts/host";
import { isolate, pinsHostKeys } from "./isolate";
import { type KeyPair, type LoginKey, makeLoginKey } from "./login-key";
import { operatorAddress } from "./operator";
import { attempt, type Result, succeeded } from "./process";
import { profileServices, standIns } from "./registry";
import { assertSealed, sealedHome } from "./seal";
import { Services } from "./services";
import type { ListedMachine, ProfileServices, StandIn, TestHosts } from "./stand-in";
import { type Change, Terraform } from "./terraform";
import { chosenBootSeconds, chosenHostKind } from "./variables";

export interface RigOptions {
  /** Show what Terraform and cdktf print. */
  readonly echo?: boolean;
  /** What plays the stand-in's machines. Without it, the kind that MUSTER_RIG_HOSTS names, or else light hosts. */
  readonly hosts?: HostKind | TestHosts;
}

/** One environment file in a temporary project, with its platform's stand-in and hosts. One at a time in a namespace. */
export class Rig {
  /** The temporary project: environments/, cdktf.out/, out/ and state/. */
  readonly directory = mkdtempSync(join(tmpdir(), "project-"));
  readonly file: EnvironmentFile;
  readonly terraform: Terraform;
  readonly emitted: Emitted;
  readonly faults: Faults = { bootDelaySeconds: chosenBootSeconds() };
  /** The environment of Terraform, cdktf and muster. A test may add to it. */
  readonly env: Record<string, string> = { MUSTER_ENVIRONMENTS: join(this.directory, "environments") };
  key!: LoginKey;
  /** The host key of the machines that the file takes to exist, such as its bastion. */
  hostKey!: KeyPair;
  hosts!: Hosts;
  services!: Services;
  standIn!: StandIn;
  profile?: ProfileServices;
  /** The hosts' and the stand-ins' own files, which are no part of a project. */
  private readonly servicesFolder = mkdtempSync(join(tmpdir(), "rig-"));
  private users: readonly string[] = [];

  private constructor(
    readonly name: string,
    private readonly options: RigOptions,
  ) {
    mkdirSync(join(this.directory, "environments"));
    this.file = new EnvironmentFile(join(this.directory, "environments", `${name}.yaml`));
    this.emitted = new Emitted(join(this.directory, "out", name), () => this.file.cluster());
    this.terraform = new Terraform(join(this.directory, "cdktf.out", "stacks", name), () => ({
      env: this.env,
      echo: options.echo,
      parallelism: parallelismOf(this.file.cluster()),
    }));
  }

  /** Nothing is deployed yet. `content` is the file's, as data or as text; its backend and key files become the rig's own. */
  static async start(name: string, content: FileSettings | string, options: RigOptions = {}): Promise<Rig> {
    assertSealed();
    const rig = new Rig(name, options);
    try {
      rig.file.write(content);
      await rig.startServices(rig.file.read());
    } catch (error) {
      await rig.stop();
      throw error;
    }
    return rig;
  }

  get requests(): readonly LoggedRequest[] {
    return this.services.requests;
  }

  /** Changes the file, and synthesizes it. */
  edit(change: (settings: FileSettings) => void): void {
    const settings = this.file.read();
    change(settings);
    this.file.write(settings);
    this.synth();
  }

  /** In this process, which is much quicker than through cdktf. Throws the file's faults. */
  synth(): void {
    const cluster = this.file.cluster();
    const app = new App({ outdir: join(this.directory, "cdktf.out") });
    new ClusterStack(app, cluster, { projectFolder: this.directory });
    app.synth();

    for (const { name } of variablesOf(cluster).filter(({ required }) => required)) {
      this.env[`TF_VAR_${name}`] ??= `Rehearsal-only-${name}-1`;
    }
    this.users = usersOf(cluster);
  }

  /** The real `npm run deploy`, and so the real `cdktf deploy`. */
  async deploy(): Promise<Result> {
    return succeeded(await this.muster("deploy", this.name, ...this.cdktfFlags()), "cdktf deploy");
  }

  plan(): Promise<Change[]> {
    return this.terraform.plan();
  }

  apply(): Promise<Result> {
    return this.terraform.run("apply");
  }

  /** Lifts the guard as a user would, and destroys. */
  destroy(): Promise<Result> {
    this.edit(liftProtection);
    return this.terraform.run("destroy");
  }

  /** The built `muster` command, on the temporary project. */
  muster(...args: string[]): Promise<Result> {
    const options = { cwd: projectRoot, env: this.env, echo: this.options.echo };
    return attempt(process.execPath, [join(projectRoot, "dist", "muster.js"), ...args], options);
  }

  /** The stand-in's machine for a deployed host, such as node_3. */
  async machine(hostId: string): Promise<ListedMachine> {
    const { privateAddress } = this.emitted.host(hostId);
    const found = (await this.standIn.machines()).find(({ addresses }) => addresses.includes(privateAddress));
    if (!found) throw new Error(`No machine in the stand-in has ${hostId}'s address, ${privateAddress}.`);
    return found;
  }

  /** Also cleans up after a start that failed halfway. */
  async stop(): Promise<void> {
    await this.services?.stop();
    await this.hosts?.stop();
    for (const folder of [this.directory, this.servicesFolder, join(sealedHome, ".ssh")])
      rmSync(folder, { recursive: true, force: true });
  }

  cdktfFlags(): string[] {
    // With a mirror, locking would ask the public registry.
    return ["--auto-approve", "--skip-provider-lock", "--no-color", "--output", join(this.directory, "cdktf.out")];
  }

  private async startServices(settings: FileSettings): Promise<void> {
    const startStandIn = standIns[settings.platform];
    if (!startStandIn) throw new Error(`The rig has no stand-in for the platform "${settings.platform}".`);
    this.key = await makeLoginKey(join(sealedHome, ".ssh", "id_ed25519"));
    this.hostKey = await makeLoginKey(join(this.servicesFolder, "host-key"), "ecdsa");
    const imageHostKey = pinsHostKeys(settings) ? this.hostKey.privateKey : undefined;
    this.file.amend((copy) => isolate(copy, this.key.publicKey, this.hostKey.publicKey));
    const { hosts: chosen = chosenHostKind() ?? "light" } = this.options;
    this.hosts = await Hosts.start({
      directory: join(this.servicesFolder, "hosts"),
      kind: chosen === "real" ? "real" : "light",
      faults: this.faults,
      image: () => ({ imageUsers: this.users, imageHostKey }),
      firewalls: async () => (await this.standIn.firewalls?.()) ?? [],
      operatorAddress: () => operatorAddress(this.file.read()),
    });
    const players = typeof chosen === "string" ? this.hosts : chosen;
    if (players === this.hosts) await this.hosts.listen(22);
    const certificate = await selfSignedCertificate(this.servicesFolder);
    const shared = {
      environmentFile: this.file.path,
      settings: () => this.file.read(),
      publicKey: this.key.publicKey,
      hostKey: this.hostKey,
      hosts: players,
      faults: this.faults,
      certificate,
    };
    this.services = new Services(this.servicesFolder, shared, () => this.hosts.network.follow().catch(console.error));
    const guests = (): TestHosts => this.profile?.guests ?? players;
    const hosts: TestHosts = { put: (machine) => guests().put(machine), remove: (id) => guests().remove(id) };
    this.standIn = await this.services.start((context) => startStandIn({ ...context, hosts }));
    const startProfile = profileServices[settings.profile];
    this.profile = startProfile && (await this.services.start(startProfile));
    const trust = { SSL_CERT_FILE: certificate.certFile, NODE_EXTRA_CA_CERTS: certificate.certFile };
    Object.assign(this.env, trust, this.standIn.env, this.profile?.env);
    await this.playBastion(this.file.cluster());
    this.synth();
  }

  /** A jump host that the file takes to exist already. */
  private async playBastion(cluster: Cluster): Promise<void> {
    const { host, port, user } = cluster.settings.ssh.bastion;
    if (host === undefined) return;
    const address = isIP(host) ? host : "192.0.2.254";
    if (address !== host) appendFileSync("/etc/hosts", `${address} ${host}\n`);
    if (port !== 22) await this.hosts.listen(port);
    this.hosts.put({
      id: "bastion",
      name: host,
      addresses: [address],
      loginKeys: [this.key.publicKey],
      disks: [],
      cloudInit: false,
      imageUsers: user ? [user] : usersOf(cluster),
      imageHostKey: this.hostKey.privateKey,
    });
  }
}

function usersOf({ settings, hosts }: Cluster): string[] {
  return [...new Set([settings, ...hosts.map((host) => host.settings)].map(({ ssh }) => ssh.user))];
}
