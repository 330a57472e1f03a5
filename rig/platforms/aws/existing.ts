/** The settings of one level of a file that name something which must exist already. */
interface Level {
  readonly size?: string;
  readonly aws?: {
    readonly region?: string;
    readonly vpc?: string;
    readonly subnets?: string[];
    readonly securityGroups?: string[];
    readonly keyPair?: string;
    readonly instanceProfile?: string;
  };
  readonly pools?: Record<string, Level | null>;
  readonly hosts?: Record<string, Level | null>;
}

export interface Existing {
  readonly region: string;
  readonly size: string;
  readonly vpc: string | null;
  readonly subnets: string[];
  readonly groups: string[];
  readonly keyPairs: string[];
  readonly profiles: string[];
}

function levelsOf(level: Level | null): Level[] {
  return level ? [level, ...Object.values({ ...level.pools, ...level.hosts }).flatMap(levelsOf)] : [];
}

export function existingIn(settings: unknown): Existing {
  const top = settings as Level;
  const levels = levelsOf(top);
  return {
    region: top.aws?.region ?? "us-east-1",
    size: levels.find(({ size }) => size)?.size ?? "m4.large",
    vpc: top.aws?.vpc?.startsWith("vpc-") ? top.aws.vpc : null,
    subnets: levels.flatMap(({ aws }) => aws?.subnets ?? []),
    groups: levels.flatMap(({ aws }) => aws?.securityGroups ?? []),
    keyPairs: levels.flatMap(({ aws }) => aws?.keyPair ?? []),
    profiles: levels.flatMap(({ aws }) => aws?.instanceProfile ?? []),
  };
}
