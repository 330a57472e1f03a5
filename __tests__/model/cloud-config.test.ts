import { parse } from "yaml";
import { cloudConfig } from "../../model/cloud-config";
import { clusterOf, faultsOf, lab } from "../support/clusters";

function configOf(edit: object) {
  const cluster = clusterOf(lab(edit));
  const text = cloudConfig(cluster, cluster.hosts[0]!, ["ssh-ed25519 AAAA"]);
  expect(text).toMatch(/^#cloud-config\n/);
  return parse(text, { version: "1.1" });
}

it("adds the user's lists to the profile's, and lets the user's values win", () => {
  const config = configOf({ profile: "kubernetes", cloudInit: { write_files: [{ path: "/mine" }], ssh_pwauth: true } });
  expect(config.write_files.map(({ path }: any) => path)).toEqual(["/etc/sysconfig/docker-storage-setup", "/mine"]);
  expect(config.ssh_pwauth).toBe(true);
});

it("keeps the login when the user lists users of their own", () => {
  expect(configOf({ cloudInit: { users: [{ name: "ann" }] } })).toMatchObject({
    user: { name: "rocky" },
    users: ["default", { name: "ann" }],
  });
});

it("refuses user data that the platform would refuse at apply", () => {
  expect(faultsOf(lab({ cloudInit: { runcmd: ["x".repeat(50_000)] } }))).toEqual([
    expect.stringMatching(/cloudInit: makes \d+ bytes of user data/),
  ]);
});
