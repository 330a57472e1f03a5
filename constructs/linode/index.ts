import { linodeSettings } from "../../model/platforms/linode/settings";
import { LinodeProvider } from "../../providers/linode/provider";
import type { PlatformBuilder } from "../machine";
import { literal } from "../text";
import { Hosts } from "./hosts";
import { markOwnership } from "./ownership";

export const builder: PlatformBuilder = {
  restartsFor: ["type"],
  provider: (scope, cluster) =>
    new LinodeProvider(scope, "linode", { uaPrefix: literal(linodeSettings.of(cluster).uaPrefix) }),
  machines(scope, context) {
    const { machines } = new Hosts(scope, "hosts", context);
    markOwnership(scope, context.cluster);
    return machines;
  },
};
