import { upgradeTest } from "../support/upgrade";

upgradeTest({ file: "aws", quorum: "etcd", workers: "compute" });
