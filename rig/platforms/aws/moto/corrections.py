"""Where moto is more lenient than EC2, or differs from it, in something that a cluster relies on."""

import functools
import ipaddress
from collections.abc import Callable
from typing import Any

from moto.ec2.exceptions import EC2ClientError
from moto.ec2.models import EC2Backend, elastic_ip_addresses, elastic_network_interfaces
from moto.ec2.models.elastic_network_interfaces import NetworkInterface
from moto.ec2.models.instances import Instance
from moto.ec2.responses.instances import InstanceResponse

MAX_USER_DATA_BYTES = 16_384
IMAGE_SIZE_GIB = 10


def around(owner: type) -> Callable[[Callable], None]:
    """Replaces the method of the same name. The replacement gets moto's own as its first argument."""

    def replace(replacement: Callable) -> None:
        original = getattr(owner, replacement.__name__)
        setattr(owner, replacement.__name__, functools.wraps(original)(lambda *a, **k: replacement(original, *a, **k)))

    return replace


def refuse(when: object, code: str, message: str) -> None:
    if when:
        raise EC2ClientError(code, message)


# moto draws addresses at random, so two hosts could share one.
public_addresses = (str(address) for address in ipaddress.ip_network("198.18.0.0/15").hosts())
elastic_network_interfaces.random_public_ip = elastic_ip_addresses.random_ip = lambda: next(public_addresses)


@around(EC2Backend)
def create_network_interface(original: Callable, self: EC2Backend, subnet: Any, address: Any, listed: Any = None, *a: Any, **k: Any) -> Any:
    subnet = self.get_subnet(subnet) if isinstance(subnet, str) else subnet
    if not address and not listed:
        address = subnet.get_available_subnet_ip(instance=None)
    interface = original(self, subnet, address, listed, *a, **k)
    interface.gets_public_address = str(subnet.map_public_ip_on_launch).lower() == "true"
    return interface


@around(NetworkInterface)
def check_auto_public_ip(original: Callable, self: NetworkInterface) -> None:
    if not self.public_ip:
        original(self)


@around(NetworkInterface)
def stop(original: Callable, self: NetworkInterface) -> None:
    if not any(address.eni is self for address in self.ec2_backend.addresses):
        original(self)


@around(Instance)
def prep_nics(original: Callable, self: Instance, specifications: list[dict], **k: Any) -> None:
    """An instance takes its subnet, zone and public address from an existing interface."""
    given = next((each["NetworkInterfaceId"] for each in specifications if "NetworkInterfaceId" in each), None)
    if not given:
        original(self, specifications, **k)
        self.nics[0].delete_on_termination = True
        return
    interface = self.ec2_backend.get_network_interface(given)
    refuse(interface.instance, "InvalidNetworkInterface.InUse", f"Interface: [{given}] in use.")
    self._subnet_id = interface.subnet.id
    self._placement.zone = interface.availability_zone
    self.nics = {}
    self.attach_eni(interface, 0)
    interface.public_ip_auto_assign = interface.gets_public_address
    interface.start()


@around(Instance)
def terminate(original: Callable, self: Instance) -> Any:
    """Interfaces that outlive an instance are free again."""
    if self.state == "terminated":
        return self.instance_state
    previous = original(self)
    for interface in self.nics.values():
        interface.instance = interface.attachment_id = None
        interface.status = "available"
    return previous


# A root disk takes its size from the image, and an instance store has none.
InstanceResponse._validate_block_device_mapping = staticmethod(lambda mapping: None)


@around(InstanceResponse)
def _parse_block_device_mapping(original: Callable, self: InstanceResponse) -> list[dict]:
    """moto takes `Encrypted` from the size, and makes a volume for an instance store."""
    mappings = list(zip(original(self), self._get_param("BlockDeviceMappings", [])))
    return [{**parsed, "Ebs": {**parsed["Ebs"], "Encrypted": False, **sent["Ebs"]}} for parsed, sent in mappings if "Ebs" in sent]


@around(InstanceResponse)
def modify_instance_attribute(original: Callable, self: InstanceResponse) -> Any:
    instance = self.ec2_backend.get_instance(self._get_param("InstanceId"))
    if self._get_param("InstanceType.Value"):
        refuse(instance.lifecycle == "spot", "UnsupportedOperation", "The type of a Spot Instance cannot be modified.")
        refuse(instance.is_running(), "IncorrectInstanceState", f"The instance '{instance.id}' is not in the 'stopped' state.")
    return original(self)


@around(Instance)
def add_block_device(original: Callable, self: Instance, size: int | None, *a: Any, volume_type: str | None) -> None:
    # moto drops the IOPS that io1 and io2 need; `run_instances` below puts them back.
    original(self, size or IMAGE_SIZE_GIB, *a, volume_type=None if volume_type in ("io1", "io2") else volume_type)


@around(EC2Backend)
def run_instances(original: Callable, self: EC2Backend, image_id: str, count: int, user_data: Any, *a: Any, **k: Any) -> Any:
    refuse(image_id not in self.amis, "InvalidAMIID.NotFound", f"The image id '[{image_id}]' does not exist")
    is_too_long = user_data and len(user_data.decode().encode()) > MAX_USER_DATA_BYTES
    refuse(is_too_long, "InvalidParameterValue", f"User data is limited to {MAX_USER_DATA_BYTES} bytes")
    if k.get("key_name"):
        self.describe_key_pairs(key_names=[k["key_name"]])
    reservation = original(self, image_id, count, user_data, *a, **k)
    instance = reservation.instances[0]
    for mapping in k.get("block_device_mappings", []):
        volume = self.get_volume(instance.block_device_mapping[mapping["DeviceName"]].volume_id)
        volume.volume_type = mapping["Ebs"]["VolumeType"] or volume.volume_type
        volume.iops = mapping["Ebs"]["Iops"] or volume.iops
        volume.throughput = mapping["Ebs"].get("Throughput")
    return reservation


@around(EC2Backend)
def attach_volume(original: Callable, self: EC2Backend, volume_id: str, instance_id: str, device: str, *a: Any) -> Any:
    volume, instance = self.get_volume(volume_id), self.get_instance(instance_id)
    is_elsewhere = volume.zone.name != instance._placement.zone
    refuse(is_elsewhere, "InvalidVolume.ZoneMismatch", f"The volume '{volume_id}' is not in the same availability zone as instance '{instance_id}'")
    refuse(volume.attachment, "VolumeInUse", f"{volume_id} is already attached to an instance")
    refuse(device in instance.block_device_mapping, "InvalidParameterValue", f"Attachment point {device} is already in use")
    return original(self, volume_id, instance_id, device, *a)


@around(EC2Backend)
def modify_volume(original: Callable, self: EC2Backend, volume_id: str, target_size: int | None = None, *a: Any, **k: Any) -> Any:
    is_smaller = target_size and int(target_size) < int(self.get_volume(volume_id).size)
    refuse(is_smaller, "InvalidParameterValue", "New size cannot be smaller than existing size")
    return original(self, volume_id, target_size, *a, **k)


@around(EC2Backend)
def delete_subnet(original: Callable, self: EC2Backend, subnet_id: str) -> Any:
    is_used = any(interface.subnet.id == subnet_id for interface in self.enis.values())
    refuse(is_used, "DependencyViolation", f"The subnet '{subnet_id}' has dependencies and cannot be deleted.")
    return original(self, subnet_id)


@around(EC2Backend)
def delete_security_group(original: Callable, self: EC2Backend, name: str | None = None, group_id: str | None = None) -> None:
    is_used = any(group.id == group_id for interface in self.enis.values() for group in interface.group_set)
    refuse(is_used, "DependencyViolation", f"resource {group_id} has a dependent object")
    original(self, name, group_id)


@around(EC2Backend)
def delete_nat_gateway(original: Callable, self: EC2Backend, nat_gateway_id: str) -> Any:
    gateway = original(self, nat_gateway_id)
    self.enis.pop(gateway._eni.id, None)
    return gateway


@around(EC2Backend)
def modify_network_interface_attribute(original: Callable, self: EC2Backend, eni_id: str, group_ids: list[str], *a: Any) -> None:
    """New groups replace those with which the instance was launched."""
    instance = self.get_network_interface(eni_id).instance
    if group_ids and instance:
        instance.security_groups = []
    original(self, eni_id, group_ids, *a)
