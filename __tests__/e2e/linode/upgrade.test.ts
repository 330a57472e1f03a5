import { upgradeTest } from "../support/upgrade";

upgradeTest({ file: "linode", quorum: "server", workers: "client" });
