import * as v from "valibot";
import { anywhere, section, setting, topOnly } from "../../setting";
import { cidr, flag, integer, matching, text } from "../../values";

export const defaultCidr = "10.0.0.0/16";

export const awsSettings = section("aws", {
  region: setting(
    topOnly,
    "delete",
    v.optional(matching(/^[a-z]+(?:-[a-z]+)+-\d+$/, "a region, such as eu-west-1"), "us-east-1"),
    "The region.",
  ),
  readEnv: setting(
    topOnly,
    "nothing",
    v.optional(flag, false),
    "Lets openshift-ansible's `ec2_*` and `os_*` environment variables apply. Each has the effect of the setting that it stands for.",
  ),
  imageOwner: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^(?:\d{12}|self|amazon|aws-marketplace)$/, "an account id of 12 digits, self or amazon")),
    "Whose AMIs `image` is looked up among, when it is a name or a pattern. The newest wins.",
  ),
  vpc: setting(
    topOnly,
    "replace",
    v.optional(matching(/^(?:default|vpc-[0-9a-f]+)$/, "a VPC's id, such as vpc-0a1b2c3d, or default")),
    "An existing VPC, or `default`. Without it, the VPC of `subnets`, or else one that Muster makes.",
  ),
  subnets: setting(
    anywhere,
    "new-hosts",
    v.optional(v.array(matching(/^subnet-[0-9a-f]+$/, "a subnet's id, such as subnet-0a1b2c3d")), []),
    "Existing subnets of one VPC, taken in turn by host number. Without it, the VPC's subnet in the host's zone.",
  ),
  cidr: setting(
    topOnly,
    "replace",
    v.optional(cidr),
    `The range of the VPC that Muster makes, from /16 to /24. Without it, ${defaultCidr}.`,
  ),
  natGateway: setting(
    topOnly,
    "nothing",
    v.optional(flag, false),
    "Adds a NAT gateway to the VPC that Muster makes, for hosts with no public address. AWS bills it by the hour.",
  ),
  publicIp: setting(
    anywhere,
    "new-hosts",
    v.optional(flag),
    "Whether a host has a public address. Without it, it has one in the VPC that Muster makes, and elsewhere its subnet decides.",
  ),
  elasticIp: setting(
    anywhere,
    "in-place",
    v.optional(flag, false),
    "Gives a host a public address that outlasts restarts and rebuilds. An account has five in a region by default.",
  ),
  securityGroups: setting(
    anywhere,
    "in-place",
    v.optional(v.array(text), []),
    "Names or ids of existing security groups that hosts join, beside the cluster's own.",
  ),
  keyPair: setting(
    anywhere,
    "new-hosts",
    v.optional(text),
    "The name of an existing key pair. Without it, Muster makes one from the first of `ssh.publicKeys`.",
  ),
  instanceProfile: setting(anywhere, "in-place", v.optional(text), "The name of an existing IAM instance profile."),
  metadataTokens: setting(
    anywhere,
    "in-place",
    v.optional(v.picklist(["required", "optional"]), "required"),
    "Whether the instance metadata service asks for a token (IMDSv2).",
  ),
  kmsKey: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^arn:[\w-]+:kms:\S+:key\/\S+$/, "a KMS key's ARN")),
    "The key that encrypts disks. Without it, the account's default key for EBS.",
  ),
  spot: setting(
    anywhere,
    "new-hosts",
    v.optional(flag, false),
    "Uses Spot capacity. An interrupted host stops with its disks kept, and starts again when capacity returns.",
  ),
  spotMaxPrice: setting(
    anywhere,
    "new-hosts",
    v.optional(v.pipe(v.number(), v.gtValue(0.001, "is too low. Write more than 0.001."))),
    "The most dollars an hour for a Spot host. Without it, the On-Demand price.",
  ),
});

const iops = "Provisioned IOPS: needed for `io1` and `io2`, and 3,000 for `gp3` without it.";
const throughput = "Provisioned throughput of a `gp3` volume. Without it, 125.";
const throughputMiBps = v.optional(integer(125, 2000));

export const awsRootDiskSettings = section("aws", {
  iops: setting(anywhere, "new-hosts", v.optional(integer(100)), iops),
  throughputMiBps: setting(anywhere, "new-hosts", throughputMiBps, throughput),
});

export const awsDiskSettings = section("aws", {
  iops: setting(anywhere, "in-place", v.optional(integer(100)), iops),
  throughputMiBps: setting(anywhere, "in-place", throughputMiBps, throughput),
  device: setting(
    anywhere,
    "new-hosts",
    v.optional(matching(/^\/dev\/(?:sd[b-z]|xvd[b-z]|xvd[bc][a-z])$/, "a device name, such as /dev/xvdf")),
    "The name by which the volume is attached. Without it, one that follows from the disk's name.",
  ),
  ephemeral: setting(
    anywhere,
    "delete",
    v.optional(flag, false),
    "Uses the instance type's first instance store in place of a volume. It has a size of its own, and a stop erases it.",
  ),
});
