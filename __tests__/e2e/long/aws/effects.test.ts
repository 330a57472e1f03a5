import { base, planReading } from "../../aws/base";
import { effectsTest } from "../../support/effects";

const compute = (patch: object) => ({ pools: { compute: patch } });
const aws = (patch: object) => compute({ aws: patch });
const data = (patch: object) => compute({ disks: { data: patch } });
const inMadeVpc = { provenBy: "ec2.test.ts, whose VPC is one that Muster makes" };

effectsTest({
  name: "lab",
  file: {
    ...base,
    size: "m6id.large",
    aws: { ...base.aws, vpc: "default" },
    profile: "openshift3",
    pools: {
      master: { count: 1, disks: { docker: "removed" } },
      compute: { count: 2, disks: { data: { sizeGiB: 10, mount: "/srv/data" }, docker: "removed" } },
    },
  },
  pool: "compute",
  ...planReading,
  rows: {
    profile: {
      profile: "ansible",
      aws: { metadataTokens: "optional" },
      pools: { master: { stateful: true } },
    },
    image: [{ image: "Rocky-10-EC2-Base-*" }, { image: "ami-0a1b2c3d" }],
    size: [compute({ size: "m7i.xlarge" }), compute({ size: "m7g.large" })],
    zones: { zones: ["us-east-1b", "us-east-1c"] },
    "rootDisk.type": { rootDisk: { type: "gp2" } },
    "rootDisk.aws.iops": { rootDisk: { aws: { iops: 4000 } } },
    "rootDisk.aws.throughputMiBps": { rootDisk: { aws: { throughputMiBps: 250 } } },
    "disks.*.type": data({ type: "gp2" }),
    "disks.*.aws.iops": data({ aws: { iops: 4000 } }),
    "disks.*.aws.throughputMiBps": data({ aws: { throughputMiBps: 250 } }),
    "disks.*.aws.device": data({ aws: { device: "/dev/xvdf" } }),
    "disks.*.aws.ephemeral": data({ scratch: true, aws: { ephemeral: true } }),
    "aws.region": { aws: { region: "eu-west-1" } },
    "aws.readEnv": { aws: { readEnv: true } },
    "aws.imageOwner": { aws: { imageOwner: "self" } },
    "aws.vpc": { aws: { vpc: "vpc-0a1b2c3d" }, pools: { master: { stateful: false } } },
    "aws.subnets": aws({ subnets: ["subnet-0a1b2c3d"] }),
    "aws.cidr": inMadeVpc,
    "aws.natGateway": inMadeVpc,
    "aws.publicIp": aws({ publicIp: false }),
    "aws.elasticIp": aws({ elasticIp: true }),
    "aws.securityGroups": aws({ securityGroups: ["public"] }),
    "aws.keyPair": aws({ keyPair: "libra" }),
    "aws.instanceProfile": aws({ instanceProfile: "nodes" }),
    "aws.metadataTokens": aws({ metadataTokens: "required" }),
    "aws.kmsKey": aws({ kmsKey: "arn:aws:kms:us-east-1:123456789012:key/0a1b2c3d-0000-4000-8000-000000000000" }),
    "aws.spot": aws({ spot: true }),
    "aws.spotMaxPrice": aws({ spot: true, spotMaxPrice: 0.05 }),
    "openshift3.deploymentType": { openshift3: { deploymentType: "enterprise" } },
    "openshift3.clusterId": { openshift3: { clusterId: "shop" } },
    "openshift3.environment": { openshift3: { environment: "prod" } },
    "openshift3.hyphenatedGroups": { openshift3: { hyphenatedGroups: true } },
    "openshift3.newNode": compute({ openshift3: { newNode: true } }),
  },
});
