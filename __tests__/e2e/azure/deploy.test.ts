import { deployTest } from "../support/deploy";

deployTest({ example: "azure-muchos", pool: "worker" });
