import { parse } from "yaml";
import { cloudConfig } from "../../model/cloud-config";
import { clusterOf, faultsOf, lab } from "../support/clusters";

const withDisks = (...mounts: string[]) =>
  lab({ disks: Object.fromEntries(mounts.map((mount, index) => [`d${index}`, { sizeGiB: 10, mount }])) });

it.each(["/etc", "/usr", "/var", "/var/lib", "/var/lib/muster", "/var/lib/cloud/x", "/boot", "/run/x", "/etc/ssh"])(
  "refuses a disk at %s, and says where one can go",
  (mount) => {
    expect(faultsOf(withDisks(mount))).toEqual([
      expect.stringMatching(/disks.d0.mount: .* such as \/var\/lib\/docker/),
    ]);
  },
);

it("takes disks wherever data lies", () => {
  const mounts = ["/home", "/root", "/tmp", "/var/log", "/var/lib/docker", "/usr/local", "/etc/kubernetes", "/various"];
  expect(faultsOf(withDisks(...mounts))).toEqual([]);
});

it("refuses two disks at one mount", () => {
  expect(faultsOf(withDisks("/srv", "/srv"))).toEqual([expect.stringContaining("another disk is mounted there")]);
});

it.each([
  ["/mnt", [["ephemeral0"]]],
  ["/mnt/data", [["ephemeral0"]]],
  ["/mnt2", undefined],
])("keeps the cloud's temporary disk off /mnt only where a data disk needs that: %s", (mount, mounts) => {
  const cluster = clusterOf(withDisks(mount));
  expect(parse(cloudConfig(cluster, cluster.hosts[0]!, [])).mounts).toEqual(mounts);
});
