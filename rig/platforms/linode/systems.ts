import * as v from "valibot";
import type { ApiRequest, ApiServer } from "../../api-server";
import type { Account, Config, Disk, Linode } from "./account";
import { usedMiB } from "./linodes";
import { planOf } from "./plans";
import { bodyOf, found, labelOf, now, pageOf, refuseIf } from "./protocol";
import { joinSubnet, newInterface } from "./vpcs";

const label = labelOf(1, 48, /./);

const newDisk = v.pipe(
  v.object({
    label,
    size: v.pipe(v.number(), v.minValue(1)),
    filesystem: v.optional(v.picklist(["raw", "swap", "ext3", "ext4", "initrd"]), "ext4"),
    image: v.optional(v.pipe(v.string(), v.regex(/^(linode|private)\/./))),
    root_pass: v.optional(v.pipe(v.string(), v.minLength(11), v.maxLength(128))),
    authorized_keys: v.nullish(v.array(v.pipe(v.string(), v.regex(/^(ssh|ecdsa|sk)-\S+ \S+[^\n]*$/)))),
    stackscript_id: v.optional(v.number()),
    stackscript_data: v.nullish(v.record(v.string(), v.string())),
  }),
  v.check((disk) => !disk.image || disk.root_pass !== undefined, "An image needs root_pass"),
  v.check((disk) => !disk.stackscript_data || !!disk.stackscript_id, "stackscript_data needs stackscript_id"),
);

const device = v.nullable(v.object({ disk_id: v.nullish(v.number()), volume_id: v.nullish(v.number()) }));

const configFields = v.object({
  label,
  comments: v.optional(v.string()),
  kernel: v.optional(v.string(), "linode/latest-64bit"),
  root_device: v.optional(v.string(), "/dev/sda"),
  devices: v.record(v.pipe(v.string(), v.regex(/^sd[a-h]$/)), device),
  helpers: v.optional(v.record(v.string(), v.boolean()), {}),
});

const newConfig = v.object({ ...configFields.entries, interfaces: v.nullish(v.array(newInterface), []) });

export function createDisk(account: Account, linode: Linode, wanted: v.InferOutput<typeof newDisk>): Disk {
  refuseIf(usedMiB(linode) + wanted.size > planOf(linode.type).disk, "Insufficient space for this disk", "size");
  const { label, size, filesystem, image } = wanted;
  const disk: Disk = { id: account.nextId(), label, size, filesystem, status: "ready", created: now(), updated: now() };
  linode.disks.set(disk.id, disk);
  if (image) {
    linode.image = image;
    linode.systems.set(disk.id, { image, loginKeys: wanted.authorized_keys ?? [] });
  }
  account.record("disk_create", linode, disk.id);
  return disk;
}

export function createConfig(account: Account, linode: Linode, wanted: v.InferOutput<typeof newConfig>): Config {
  for (const slot of Object.values(wanted.devices)) {
    refuseIf(slot?.disk_id && !linode.disks.has(slot.disk_id), "Disk not found on this Linode", "devices");
  }
  const interfaces = wanted.interfaces.map((each) => joinSubnet(account, linode, each));
  const config = { ...wanted, id: account.nextId(), interfaces };
  linode.configs.set(config.id, config);
  return config;
}

function describeConfig(config: Config): object {
  return { ...config, run_level: "default", virt_mode: "paravirt" };
}

/** A Linode's own disks, and the configs that boot them. */
export function routeSystems(api: ApiServer, account: Account): void {
  const path = "/v4/linode/instances/:id";
  const linodeOf = (request: ApiRequest): Linode => account.linode(request.param("id"));
  const diskOf = (request: ApiRequest): Disk => found(linodeOf(request).disks.get(Number(request.param("part"))));
  const configOf = (request: ApiRequest): Config => found(linodeOf(request).configs.get(Number(request.param("part"))));

  api.route("GET", `${path}/disks`, (request) => pageOf(request, linodeOf(request).disks.values()));
  api.route("POST", `${path}/disks`, (request) => ({
    body: createDisk(account, linodeOf(request), bodyOf(request, newDisk)),
  }));
  api.route("GET", `${path}/disks/:part`, (request) => ({ body: diskOf(request) }));
  api.route("POST", `${path}/disks/:part/resize`, (request) => {
    const [linode, disk] = [linodeOf(request), diskOf(request)];
    const { size } = bodyOf(request, v.object({ size: v.number() }));
    refuseIf(linode.booted, "Linode must be shut down before resizing a disk");
    refuseIf(usedMiB(linode) - disk.size + size > planOf(linode.type).disk, "Insufficient space for this disk", "size");
    disk.size = size;
    account.record("disk_resize", linode, disk.id);
    return { body: {} };
  });
  api.route("DELETE", `${path}/disks/:part`, (request) => {
    const [linode, disk] = [linodeOf(request), diskOf(request)];
    refuseIf(linode.booted, "Linode must be shut down before deleting a disk");
    linode.disks.delete(disk.id);
    linode.systems.delete(disk.id);
    account.record("disk_delete", linode, disk.id);
    return { body: {} };
  });

  api.route("GET", `${path}/configs`, (request) =>
    pageOf(request, [...linodeOf(request).configs.values()].map(describeConfig)),
  );
  api.route("POST", `${path}/configs`, (request) => ({
    body: describeConfig(createConfig(account, linodeOf(request), bodyOf(request, newConfig))),
  }));
  api.route("GET", `${path}/configs/:part`, (request) => ({ body: describeConfig(configOf(request)) }));
  api.route("PUT", `${path}/configs/:part`, (request) => {
    const config = configOf(request);
    const changed = v.parse(configFields, { ...config, ...request.json<object>() });
    return { body: describeConfig(Object.assign(config, changed)) };
  });
  api.route("DELETE", `${path}/configs/:part`, (request) => {
    linodeOf(request).configs.delete(configOf(request).id);
    return { body: {} };
  });
}
