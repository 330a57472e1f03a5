// EC2 tags a resource in the call that makes it. What has no tags is found through what it belongs to.
import { environmentTag } from "../../../model/environment-tag";
import { type Cloud, type Finder, onlyOne, oursIf, type PlatformRecovery, type Values } from "../finder";

function filtered(filters: Record<string, string | string[]>): Values {
  return { filter: Object.entries(filters).map(([name, value]) => ({ name, values: [value].flat() })) };
}

function tagFilters({ tags }: Values): Record<string, string> {
  return { "tag:Name": tags.Name, [`tag:${environmentTag}`]: tags[environmentTag] };
}

/** `places` are attributes that must match too. EC2's filters have the same names, with hyphens. */
function byTags(dataSource: string, places: readonly string[] = [], fixed: Record<string, string[]> = {}): Finder {
  return {
    needs: ["tags", ...places],
    async id(wanted, cloud) {
      const inPlace = Object.fromEntries(places.map((name) => [name.replaceAll("_", "-"), wanted[name]]));
      const found = await cloud.read(dataSource, filtered({ ...tagFilters(wanted), ...inPlace, ...fixed }));
      return found && onlyOne(found.allocation_ids ?? found.ids ?? [found.id]);
    },
  };
}

function groupRule(isEgress: boolean): Finder {
  const identity = (rule: Values): string =>
    [
      rule.ip_protocol,
      rule.from_port ?? -1,
      rule.to_port ?? -1,
      rule.cidr_ipv4,
      rule.referenced_security_group_id,
    ].join();
  return {
    needs: ["security_group_id", "referenced_security_group_id"],
    async id(wanted, cloud) {
      const listed = await cloud.read(
        "aws_vpc_security_group_rules",
        filtered({ "group-id": wanted.security_group_id }),
      );
      const rules = await Promise.all(
        ((listed?.ids ?? []) as string[]).map((id) =>
          cloud.read("aws_vpc_security_group_rule", { security_group_rule_id: id }),
        ),
      );
      return rules.find((rule) => rule?.is_egress === isEgress && identity(rule) === identity(wanted))?.id;
    },
  };
}

async function routeTable(cloud: Cloud, id: string): Promise<Values | undefined> {
  return cloud.read("aws_route_table", { route_table_id: id });
}

export const aws: PlatformRecovery = {
  provider: "aws",
  notFound: /non-existent remote object|no matching .* found/,
  finders: {
    aws_vpc: byTags("aws_vpcs", ["cidr_block"]),
    aws_subnet: byTags("aws_subnets", ["vpc_id"]),
    aws_internet_gateway: { ...byTags("aws_internet_gateway"), needs: ["tags", "vpc_id"] },
    aws_route_table: byTags("aws_route_tables", ["vpc_id"]),
    aws_route: {
      needs: ["route_table_id"],
      id: ({ route_table_id, destination_cidr_block }) => `${route_table_id}_${destination_cidr_block}`,
    },
    aws_route_table_association: {
      needs: ["route_table_id", "subnet_id"],
      async id({ route_table_id, subnet_id }, cloud) {
        const associations: Values[] = (await routeTable(cloud, route_table_id))?.associations ?? [];
        return associations.some((each) => each.subnet_id === subnet_id) ? `${subnet_id}/${route_table_id}` : undefined;
      },
    },
    aws_eip: byTags("aws_eips"),
    aws_nat_gateway: byTags("aws_nat_gateways", ["subnet_id"], { state: ["pending", "available"] }),
    aws_security_group: byTags("aws_security_groups", ["vpc_id"]),
    aws_vpc_security_group_ingress_rule: groupRule(false),
    aws_vpc_security_group_egress_rule: groupRule(true),
    aws_key_pair: {
      needs: ["key_name"],
      id: ({ key_name }) => key_name,
      judge: (found, wanted) => oursIf(found.tags?.[environmentTag] === wanted.tags[environmentTag]),
    },
    aws_network_interface: byTags("aws_network_interfaces", ["subnet_id"]),
    aws_instance: {
      needs: ["primary_network_interface"],
      async id({ primary_network_interface: [{ network_interface_id: id }] }, cloud) {
        return id && (await cloud.read("aws_network_interface", { id }))?.attachment?.[0]?.instance_id;
      },
    },
    aws_ebs_volume: byTags("aws_ebs_volumes", ["availability_zone"], { status: ["creating", "available", "in-use"] }),
    aws_volume_attachment: {
      needs: ["instance_id", "volume_id"],
      id: ({ device_name, volume_id, instance_id }) => `${device_name}:${volume_id}:${instance_id}`,
    },
  },
};
