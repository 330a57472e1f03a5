import { deployTest } from "../support/deploy";

deployTest({ example: "aws-openshift", pool: "compute" });
