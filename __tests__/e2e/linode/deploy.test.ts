import { deployTest } from "../support/deploy";

deployTest({ example: "linode-nomad", pool: "client" });
