"""What the rig does to the imitated account from behind its API: seeding, inspection and a console's actions."""

from datetime import datetime, timedelta
from typing import Any
from unittest.mock import patch

from moto.core import DEFAULT_ACCOUNT_ID
from moto.ec2.models import EC2Backend, ec2_backends
from moto.ec2.models.amis import Ami
from moto.ec2.models.instance_types import INSTANCE_TYPES
from moto.ec2.models.instances import Instance
from moto.ec2.utils import random_ami_id
from moto.iam.models import iam_backends
from moto.s3.models import s3_backends

STRANGER = "999999999999"


class Account:
    def __init__(self) -> None:
        self.regions: dict[str, EC2Backend] = {}
        self.seeded: set[str] = set()
        self.published = datetime(2026, 1, 1)
        self.images: set[tuple[str, str, str]] = set()
        self.reported: dict[str, dict] = {}

    def use_region(self, region: str) -> None:
        is_new = region not in self.regions
        self.ec2 = self.regions[region] = ec2_backends[DEFAULT_ACCOUNT_ID][region]
        if is_new:
            self.seeded |= {id for id, _ in resources(self.ec2)}

    def seed(self, vpc: str | None, subnets: list[str], groups: list[str], key_pairs: list[str], profiles: list[str], public_key: str) -> None:
        """Makes what a file says is there already. Without a VPC's id, all of it is in the default VPC."""
        ec2 = self.ec2
        before = {id for id, _ in resources(ec2)}
        vpc = vpc or ec2.default_vpc.id
        if vpc not in ec2.vpcs:
            with patch("moto.ec2.models.vpcs.random_vpc_id", return_value=vpc):
                ec2.create_vpc("10.90.0.0/16")
            subnets = subnets or [f"subnet-0000000{index}" for index in range(3)]
        zones = [zone.name for zone in ec2.describe_availability_zones()]
        for subnet_id in subnets:
            existing = [subnet.id for subnet in ec2.describe_subnets()]
            if subnet_id not in existing:
                prefix = ec2.vpcs[vpc].cidr_block.rsplit(".", 2)[0]
                zone = zones[len(existing) % len(zones)]
                with patch("moto.ec2.models.subnets.random_subnet_id", return_value=subnet_id):
                    subnet = ec2.create_subnet(vpc, f"{prefix}.{128 + 4 * len(existing)}.0/22", availability_zone=zone)
                subnet.map_public_ip_on_launch = True
        for name in groups:
            if not ec2.get_security_group_by_name_or_id(name, vpc):
                group = ec2.create_security_group(name, name, vpc)
                if name.startswith("sg-"):
                    ec2.groups[vpc][name] = ec2.groups[vpc].pop(group.id)
                    group.id = group.group_id = name
        for name in set(key_pairs) - set(ec2.key_pairs):
            ec2.import_key_pair(name, public_key.encode(), {})
        iam = iam_backends[DEFAULT_ACCOUNT_ID]["global"]
        for name in set(profiles) - set(iam.instance_profiles):
            iam.create_instance_profile(name, "/", [])
        self.seeded |= {id for id, _ in resources(ec2)} - before

    def create_bucket(self, name: str) -> None:
        s3_backends[DEFAULT_ACCOUNT_ID]["aws"].create_bucket(name, "us-east-1")

    def offer_image(self, owner: str, pattern: str, id: str | None = None) -> None:
        """Makes sure that an image which a request names has been published once."""
        offer = (self.ec2.region_name, owner, pattern)
        if offer not in self.images and id not in self.ec2.amis and id not in self.ec2.deleted_amis:
            self.images.add(offer)
            self._publish(owner, pattern, id)

    def publish_newer_images(self) -> None:
        for region, owner, pattern in self.images:
            if region == self.ec2.region_name:
                self._publish(owner, pattern)

    def withdraw_images(self) -> None:
        for id in list(self.ec2.amis):
            self.ec2.deregister_image(id)

    def _publish(self, owner: str, pattern: str, id: str | None = None) -> None:
        """Beside each image stand two newer ones of the same name that must not win: for Arm, and a stranger's."""
        owner = DEFAULT_ACCOUNT_ID if owner == "self" else owner
        for image_id, publisher, architecture in [(id, owner, "x86_64"), (None, owner, "arm64"), (None, STRANGER, "x86_64")]:
            self.published += timedelta(days=1)
            name = pattern.replace("*", f"{self.published:%Y%m%d}").replace("?", "0")
            image = Ami(self.ec2, image_id or random_ami_id(), name=name, owner_id=publisher, architecture=architecture, root_device_type="ebs")
            image.creation_date = f"{self.published:%Y-%m-%d}T00:00:00.000Z"
            self.ec2.amis[image.id] = image

    def create_machine(self, name: str, size: str, subnet: str | None, key_pair: str, disk_size: int) -> str:
        """As openshift-ansible launched them: unencrypted gp2 disks that die with the host, in the group `public`."""
        self.offer_image("self", "legacy", "ami-96a818fe")
        vpc = self.ec2.get_subnet(subnet).vpc_id if subnet else self.ec2.default_vpc.id
        disks = [
            {"DeviceName": device, "Ebs": {"VolumeSize": gib, "VolumeType": "gp2", "Iops": None, "DeleteOnTermination": True}}
            for device, gib in [("/dev/sda1", 25), ("/dev/xvdb", disk_size)]
        ]
        reservation = self.ec2.run_instances(
            "ami-96a818fe", 1, None, [], instance_type=size, is_instance_type_default=True, region_name=self.ec2.region_name,
            subnet_id=subnet, key_name=key_pair, associate_public_ip=True, block_device_mappings=disks,
            security_group_ids=[self.ec2.get_security_group_by_name_or_id("public", vpc).id], tags={"instance": {"Name": name}},
        )
        return reservation.instances[0].id

    def delete_machine(self, id: str) -> None:
        self.ec2.terminate_instances([id])

    def instances(self) -> list[dict]:
        return [describe(each) for each in self._all_instances() if each.state != "terminated"]

    def changed_instances(self) -> list[dict]:
        present = {each.id: describe(each) for each in self._all_instances()}
        changed = [each for id, each in present.items() if self.reported.get(id) != each]
        self.reported = present
        return changed

    def firewalls(self) -> list[dict]:
        instances = [each for each in self._all_instances() if each.state != "terminated"]
        return [
            {
                "addresses": addresses_of(each),
                "rules": [describe_rule(rule, instances) for group in groups_of(each) for rule in group.ingress_rules],
                "hasExistingGroup": any(group.id in self.seeded for group in groups_of(each)),
            }
            for each in instances
        ]

    def data_volumes(self) -> list[dict]:
        volumes = [volume for ec2 in self.regions.values() for volume in ec2.volumes.values()]
        return [describe_volume(volume) for volume in volumes if not is_root(volume)]

    def leftovers(self) -> list[str]:
        return [f"{kind} {id}" for ec2 in self.regions.values() for id, kind in resources(ec2) if id not in self.seeded]

    def _all_instances(self) -> list[Instance]:
        return [each for ec2 in self.regions.values() for reservation in ec2.reservations.values() for each in reservation.instances]


def is_root(volume: Any) -> bool:
    return bool(volume.attachment) and volume.attachment.device == volume.attachment.instance.root_device_name


def describe_volume(volume: Any) -> dict:
    attachment = {"machineId": volume.attachment.instance.id, "device": volume.attachment.device} if volume.attachment else {}
    return {"id": volume.id, "sizeGiB": int(volume.size), **attachment}


def addresses_of(instance: Instance) -> list[str]:
    return [address for address in (instance.private_ip, instance.public_ip) if address]


def groups_of(instance: Instance) -> list[Any]:
    return [*instance.security_groups, *(group for interface in instance.nics.values() for group in interface.group_set)]


def describe_rule(rule: Any, instances: list[Instance]) -> dict:
    """A rule that names a group admits the private addresses of its members."""
    source_group = rule.source_group.get("GroupId")
    members = [each.private_ip for each in instances if any(group.id == source_group for group in groups_of(each))]
    protocol = {} if rule.ip_protocol == "-1" else {"protocol": rule.ip_protocol}
    ports = {"ports": [f"{rule.from_port}-{rule.to_port}"]} if rule.ip_protocol in ("tcp", "udp") else {}
    return {"allow": True, **protocol, **ports, "sources": [rule.cidr_ipv4] if rule.cidr_ipv4 else members}


def describe(instance: Instance) -> dict:
    ec2 = instance.ec2_backend
    volumes = [ec2.volumes[mapping.volume_id] for mapping in instance.block_device_mapping.values()]
    key_pair = ec2.key_pairs.get(instance.key_name)
    instance_type = INSTANCE_TYPES[instance.instance_type]
    storage = instance_type.get("InstanceStorageInfo")
    return {
        "id": instance.id,
        "name": next((tag["value"] for tag in instance.get_tags() if tag["key"] == "Name"), ""),
        "running": instance.is_running(),
        "addresses": addresses_of(instance),
        "loginKeys": [key_pair.material_public.decode()] if key_pair else [],
        "userData": instance.user_data.decode() if instance.user_data else "",
        "xen": instance_type.get("Hypervisor") == "xen",
        "instanceStoreGiB": storage["Disks"][0]["SizeInGB"] if storage else 0,
        "volumes": [describe_volume(volume) for volume in volumes if not is_root(volume)],
    }


def resources(ec2: EC2Backend) -> list[tuple[str, str]]:
    kinds = {
        "instance": [each.id for each in ec2.all_instances() if each.state != "terminated"],
        "volume": ec2.volumes,
        "interface": ec2.enis,
        "address": [each.allocation_id for each in ec2.addresses],
        "key-pair": ec2.key_pairs,
        "vpc": ec2.vpcs,
        "subnet": [each.id for each in ec2.describe_subnets()],
        "internet-gateway": ec2.internet_gateways,
        "nat-gateway": [id for id, each in ec2.nat_gateways.items() if each.state != "deleted"],
        "route-table": ec2.route_tables,
        "security-group": [id for vpc in ec2.vpcs for id in ec2.groups[vpc]],
    }
    return [(id, kind) for kind, ids in kinds.items() for id in ids]
