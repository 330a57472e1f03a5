import { deployTest } from "../support/deploy";
import { base } from "./base";

const pools = { master: { count: 1 }, node: { count: 2, vsphere: { antiAffinity: true } } };

deployTest({
  example: "vsphere-kubernetes",
  file: { ...base, profile: "kubernetes", domain: "lab.example.net", pools },
  pool: "node",
});
