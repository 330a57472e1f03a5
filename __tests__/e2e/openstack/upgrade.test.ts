import { upgradeTest } from "../support/upgrade";

upgradeTest({ file: "openstack", quorum: "master", workers: "node", adopting: "veteran" });
