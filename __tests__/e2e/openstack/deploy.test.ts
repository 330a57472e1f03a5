import { deployTest } from "../support/deploy";

deployTest({ example: "openstack-kubernetes", pool: "node" });
