import { upgradeTest } from "../support/upgrade";

upgradeTest({ file: "vsphere", quorum: "master", workers: "node" });
