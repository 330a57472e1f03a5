import { base } from "../../aws/base";
import { recoveryTest } from "../../support/recovery";

recoveryTest({
  base: { ...base, aws: { ...base.aws, natGateway: true, elasticIp: true } },
  moments: {
    "the VPC": /Action=CreateVpc&/,
    "a volume": /Action=CreateVolume&/,
    "an instance": /Action=RunInstances&/,
    "a volume's attachment": /Action=AttachVolume&/,
  },
});
