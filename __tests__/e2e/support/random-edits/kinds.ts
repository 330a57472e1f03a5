import { copyFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Disk, Host } from "../../../../model/cluster";
import { mergeLayers } from "../../../../model/layers";
import type { FileSettings } from "../../../../rig/environment-file";
import { type LoginKey, makeLoginKey } from "../../../../rig/login-key";
import { type Edit, type Editor, isProtected, settingsOf } from "./editor";
import { usedFolders, usedSubfolder } from "./ledger";

export interface Alternatives {
  otherImage: string;
  /** Settings for two sizes of machine. */
  sizes: readonly [FileSettings, FileSettings];
}

export type Choose = <Option>(options: readonly Option[]) => Option;

/** The top of the file, a pool or a host. */
interface Level {
  name: string;
  hosts: readonly Host[];
  in(file: FileSettings): FileSettings;
}

const mostHosts = 3;
const mostDisks = 3;
const freeFolders = ["/srv/a", "/srv/b", "/srv/a/b", "/opt/c"];

/** Each kind makes one edit, or the few that it takes. */
export function kindsOfEdit(editor: () => Editor, choose: Choose, { otherImage, sizes }: Alternatives) {
  const hosts = () => editor().cluster.hosts;
  const present = ({ id }: Host) => hosts().find((host) => host.id === id)!;
  const poolOf = (file: FileSettings, host: Host) => file.pools[host.pool.name];
  const disksOf = (file: FileSettings, host: Host) => (settingsOf(file, host).disks ??= {});
  const mounted = (host: Host) => present(host).disks.filter(({ settings }) => settings.mount);
  const nextNumber = ({ pool }: Host) =>
    Math.max(...pool.hosts.map(({ number }) => number), ...pool.settings.retired) + 1;
  const successor = (host: Host) => ({ id: `${host.pool.name}_${nextNumber(host)}` });
  let serial = 0;

  function anyLevel(host = choose(hosts())): Level {
    return choose<Level>([
      { name: "the top", hosts: hosts(), in: (file) => file },
      { name: host.pool.name, hosts: host.pool.hosts, in: (file) => poolOf(file, host) },
      { name: host.id, hosts: [host], in: (file) => settingsOf(file, host) },
    ]);
  }

  function retirement(host: Host): Edit {
    return {
      what: `retire ${host.id}`,
      names: [host, successor(host)],
      givesUp: [host.id, ...host.disks.map(({ id }) => id)],
      change(file) {
        const pool = poolOf(file, host);
        pool.retired = [...(pool.retired ?? []), host.number];
        // The last host of a pool gives way to a new one, so that every pool stays alive.
        if (pool.count > 1) pool.count--;
      },
    };
  }

  async function makeRoom() {
    if (hosts().length < mostHosts) return;
    await editor().deploys(retirement(choose(hosts().filter(({ pool }) => pool.hosts.length > 1))));
  }

  async function grow(own: FileSettings = {}): Promise<Host> {
    await makeRoom();
    const host = choose(hosts());
    await editor().deploys({
      what: `add ${successor(host).id} with ${JSON.stringify(own)}`,
      names: [successor(host)],
      change: (file) => (poolOf(file, host).count++, ((poolOf(file, host).hosts ??= {})[nextNumber(host)] = own)),
    });
    return present(successor(host) as Host);
  }

  function rebuilding(host: Host, isGuarded = isProtected(host)): Edit {
    return {
      what: `rebuild ${host.id}`,
      names: [host],
      givesUp: isGuarded ? [] : [host.id],
      change: (file) => (settingsOf(file, host).generation = host.settings.generation + 1),
    };
  }

  async function removeDisk(host: Host) {
    const { id, name } = choose(host.disks.filter(({ name }) => name !== "data"));
    const change = (file: FileSettings) => (disksOf(file, host)[name] = "removed");
    await editor().deploys({ what: `remove ${id}`, names: [host], givesUp: [id], change });
  }

  /** Undefined where the mount was refused. */
  async function addDisk(host: Host, mount: () => string | undefined): Promise<Disk | undefined> {
    if (present(host).disks.length >= mostDisks) await removeDisk(present(host));
    const [name, settings] = [`extra${++serial}`, { sizeGiB: 10, mount: mount() }];
    await editor().try({
      what: `add ${host.id}_${name} at ${settings.mount}`,
      names: [host],
      isInvalid: mounted(host).some((disk) => disk.settings.mount === settings.mount),
      change: (file) => (disksOf(file, host)[name] = settings),
    });
    return present(host).disks.find((disk) => disk.name === name);
  }

  /** `mounts` is by disk name. */
  function moving(host: Host, mounts: Record<string, string | undefined>): Edit {
    const all = present(host).disks.flatMap(
      ({ name, settings }) => (name in mounts ? mounts[name] : settings.mount) ?? [],
    );
    return {
      what: `mount ${JSON.stringify(mounts, (_, mount) => mount ?? null)} on ${host.id}`,
      names: [host],
      isInvalid: new Set(all).size < all.length,
      change(file) {
        for (const [name, mount] of Object.entries(mounts)) (disksOf(file, host)[name] ??= {}).mount = mount;
      },
    };
  }

  const freshFolder = () => `/srv/fresh${++serial}`;
  const below = (host: Host) => `${choose(mounted(host)).settings.mount}/${choose(["sub", "sub", usedSubfolder])}`;
  const anyFolder = (host: Host) =>
    choose([choose(freeFolders), choose(freeFolders), choose(usedFolders), below(host)]);

  async function withTwoMounts(): Promise<Host> {
    const host = choose(hosts());
    if (mounted(host).length < 2) await addDisk(host, freshFolder);
    return present(host);
  }

  const newKey = () => makeLoginKey(join(mkdtempSync(join(editor().rig.directory, "key-")), "key"));
  let operator: LoginKey | undefined;
  const listedKeys = () => editor().cluster.settings.ssh.publicKeys ?? [ownKey()];
  const ownKey = () => (operator ?? editor().rig.key).publicKey;

  function deployAs({ file }: Pick<LoginKey, "file">) {
    for (const ending of ["", ".pub"]) copyFileSync(file + ending, editor().rig.key.file + ending);
  }

  function listing(what: string, keys: readonly string[] | undefined): Edit {
    return { what, names: hosts(), change: (file) => (file.ssh.publicKeys = keys) };
  }

  async function addKey(): Promise<LoginKey> {
    const key = await newKey();
    await editor().deploys(listing("add a key", [...listedKeys(), key.publicKey]));
    return key;
  }

  return {
    grow: () => grow(),
    retire: () => editor().deploys(retirement(choose(hosts()))),
    async lowerCount() {
      const host = choose(hosts()).pool.hosts.at(-1)!;
      const last = host.pool.hosts.length > 1 ? host : await grow();
      await editor().try({
        what: `lower the count of ${last.pool.name}`,
        names: [last],
        change: (file) => (
          poolOf(file, last).count--,
          poolOf(file, last).hosts && (poolOf(file, last).hosts[last.number] = undefined)
        ),
      });
    },
    renamePool() {
      const { pool } = choose(hosts());
      const name = `pool${++serial}`;
      return editor().try({
        what: `rename ${pool.name} to ${name}`,
        names: pool.hosts.flatMap((host) => [host, { id: `${name}_${host.number}` }]),
        change: ({ pools }) => Object.assign(pools, { [name]: pools[pool.name], [pool.name]: undefined }),
      });
    },
    reorderPools: () =>
      editor().deploys({
        what: "reorder the pools",
        change: (file) => (file.pools = Object.fromEntries(Object.entries(file.pools).reverse())),
      }),
    rebuild: () => editor().try(rebuilding(choose(hosts()))),
    tagHost(host = choose(hosts())) {
      const change = (file: FileSettings) => (settingsOf(file, host).tags = { edit: `n${++serial}` });
      return editor().deploys({ what: `tag ${host.id}`, names: [host], change });
    },
    newImage: () => editor().deploys({ what: "change the image", change: (file) => (file.image = otherImage) }),
    newFirstBoot: () =>
      editor().deploys({
        what: "change cloudInit",
        change: (file) => (file.cloudInit = { runcmd: [`echo ${++serial}`] }),
      }),
    resize(level = anyLevel(), size = choose(sizes)) {
      const change = (file: FileSettings) => Object.assign(level.in(file), mergeLayers([level.in(file), size]));
      return editor().deploys({ what: `set ${JSON.stringify(size)} at ${level.name}`, names: level.hosts, change });
    },

    growDisk(host = choose(hosts()), { id, name, settings } = choose(host.disks)) {
      const change = (file: FileSettings) => ((disksOf(file, host)[name] ??= {}).sizeGiB = settings.sizeGiB + 1);
      return editor().deploys({ what: `grow ${id}`, names: [host], change });
    },
    addMount: (host = choose(hosts())) => addDisk(host, () => anyFolder(host)),
    moveMount: (host = choose(hosts())) =>
      editor().try(moving(host, { [choose(mounted(host)).name]: anyFolder(host) })),
    async moveParentAndChild(host = choose(hosts())) {
      const parent = () => mounted(host).find(({ name }) => name === "data")!.settings.mount;
      const child = await addDisk(host, () => `${parent()}/child${serial}`);
      const folder = freshFolder();
      if (child) await editor().try(moving(host, { data: folder, [child.name]: `${folder}/child` }));
    },
    async mountParentOverChild(host = choose(hosts()), folder = freshFolder()) {
      await editor().try(moving(host, { data: `${folder}/child` }));
      await addDisk(host, () => folder);
    },
    async swapMounts() {
      const host = await withTwoMounts();
      const [a, b] = mounted(host) as [Disk, Disk];
      await editor().try(moving(host, { [a.name]: b.settings.mount, [b.name]: a.settings.mount }));
    },
    async dropMount() {
      const host = await withTwoMounts();
      await editor().try(
        moving(host, { [choose(mounted(host).filter(({ name }) => name !== "data")).name]: undefined }),
      );
    },
    removeDisk: async () => removeDisk(await withTwoMounts()),
    async rawThenMounted(host = choose(hosts())) {
      const { name } = (await addDisk(host, () => undefined))!;
      if (choose([true, false])) await editor().ledger.writeRaw(host, name);
      await editor().try(moving(host, { [name]: freshFolder() }));
    },
    newHostWithHome: () => grow({ disks: { home: { sizeGiB: 10, mount: "/home" } } }),

    addKey,
    async removeKeys() {
      if (listedKeys().length === 1) await addKey();
      await editor().deploys(listing("keep only the deploy's key", choose([[ownKey()], undefined])));
    },
    async replaceKey() {
      const key = await addKey();
      deployAs((operator = key));
      await editor().deploys(listing("remove the old keys, as the new one", [key.publicKey]));
    },
    async dropOwnKey() {
      const others = [...listedKeys().filter((key) => key !== ownKey()), (await newKey()).publicKey];
      const outcome = await editor().try({ ...listing("drop the deploy's own key", others), dependsOnKey: true });
      expect(outcome).not.toBe("deployed");
    },
    async strangerDeploys() {
      const own = { file: join(editor().rig.directory, "own-key") };
      for (const ending of ["", ".pub"]) copyFileSync(editor().rig.key.file + ending, own.file + ending);
      deployAs(await newKey());
      const edit = { what: "deploy with a key that no host has", names: hosts(), dependsOnKey: true, change() {} };
      await editor().try(edit, () => deployAs(own));
    },

    changeUser(level = anyLevel(), user = choose(["rocky", "admin", "deploy"])) {
      const change = (file: FileSettings) => ((level.in(file).ssh ??= {}).user = user);
      return editor().deploys({ what: `set ssh.user ${user} at ${level.name}`, change });
    },
    protect(
      level = anyLevel(),
      key = choose(["protect", "stateful", "scratch"]),
      value = choose([true, false, undefined]),
    ) {
      const holder = (file: FileSettings) =>
        key === "scratch" ? ((level.in(file).disks ??= {}).data ??= {}) : level.in(file);
      const change = (file: FileSettings) => (holder(file)[key] = value);
      const edit = { what: `set ${key} ${value} at ${level.name}`, names: level.hosts, change };
      // Taking a line away releases nothing, so the guard may refuse it.
      return value === undefined ? editor().try(edit) : editor().deploys(edit);
    },
    async putProtectionBack(host = choose(hosts()), key = choose(["protect", "stateful"])) {
      const lift = (file: FileSettings) => (settingsOf(file, host)[key] = false);
      await editor().deploys({ what: `set ${key} false at ${host.id}`, names: [host], change: lift });
      const rebuild = rebuilding(host, true);
      const change = (file: FileSettings) => (
        rebuild.change(file),
        Object.assign(settingsOf(file, host), { protect: true, stateful: true })
      );
      await editor().try({ ...rebuild, what: `protect and ${rebuild.what}`, change });
    },
    rerunSteps(level = anyLevel()) {
      const value = Math.max(...hosts().map(({ settings }) => settings.rerunSteps)) + 1;
      const change = (file: FileSettings) => (level.in(file).rerunSteps = value);
      return editor().deploys({ what: `set rerunSteps ${value} at ${level.name}`, names: level.hosts, change });
    },
    async readinessOffAndOn() {
      const turn = (on: boolean): Edit => ({
        what: `set readiness ${on}`,
        names: hosts(),
        change: (file) => (file.readiness = on),
      });
      await makeRoom();
      await editor().deploys(turn(false));
      const added = await grow();
      if (choose([true, false])) await editor().ledger.writeIn(added, added.disks[0]!.settings.mount!);
      if ((await editor().try(turn(true))) === "deployed") return;
      await editor().deploys(retirement(added));
      await editor().deploys(turn(true));
    },
  };
}
