import { upgradeTest } from "../support/upgrade";

upgradeTest({
  file: "azure",
  quorum: "leader",
  workers: "worker",
  shrink: (pool) => (pool.roles.zookeeper = --pool.count),
});
