# The benchmark's baseline: the resources and waits of a Muster cluster, as a module is usually written.
terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "hosts" {
  type = number
}

locals {
  private_key = file(pathexpand("~/.ssh/id_ed25519"))
  public_key  = file(pathexpand("~/.ssh/id_ed25519.pub"))
}

data "openstack_images_image_v2" "image" {
  name        = "Rocky 9"
  most_recent = true
}

data "openstack_networking_network_v2" "network" {
  name = "tenant-net"
}

resource "openstack_compute_keypair_v2" "login" {
  name       = "fleet"
  public_key = local.public_key
}

resource "openstack_networking_secgroup_v2" "cluster" {
  name = "fleet"
}

resource "openstack_networking_secgroup_rule_v2" "ssh" {
  security_group_id = openstack_networking_secgroup_v2.cluster.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
  remote_ip_prefix  = "203.0.113.0/24"
}

resource "openstack_networking_secgroup_rule_v2" "members" {
  for_each          = { tcp = 22, icmp = null }
  security_group_id = openstack_networking_secgroup_v2.cluster.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = each.key
  port_range_min    = each.value
  port_range_max    = each.value
  remote_group_id   = openstack_networking_secgroup_v2.cluster.id
}

resource "openstack_networking_port_v2" "node" {
  count              = var.hosts
  name               = "node-${count.index + 1}"
  network_id         = data.openstack_networking_network_v2.network.id
  security_group_ids = [openstack_networking_secgroup_v2.cluster.id]
}

resource "openstack_blockstorage_volume_v3" "boot" {
  count    = var.hosts
  name     = "node-${count.index + 1}"
  size     = 20
  image_id = data.openstack_images_image_v2.image.id
}

resource "openstack_compute_instance_v2" "node" {
  count       = var.hosts
  name        = "node-${count.index + 1}"
  flavor_name = "m1.large"
  key_pair    = openstack_compute_keypair_v2.login.name
  user_data   = "#cloud-config\n${yamlencode({ hostname = "node-${count.index + 1}", user = { name = "deploy" } })}"

  network {
    port = openstack_networking_port_v2.node[count.index].id
  }

  block_device {
    uuid             = openstack_blockstorage_volume_v3.boot[count.index].id
    source_type      = "volume"
    destination_type = "volume"
    boot_index       = 0
  }
}

resource "null_resource" "ready" {
  count    = var.hosts
  triggers = { machine = openstack_compute_instance_v2.node[count.index].id }

  connection {
    host        = openstack_networking_port_v2.node[count.index].all_fixed_ips[0]
    user        = "deploy"
    private_key = local.private_key
  }

  provisioner "remote-exec" {
    inline = ["sudo cloud-init status --wait"]
  }
}

resource "local_file" "inventory" {
  filename = "inventory.ini"
  content  = join("\n", [for port in openstack_networking_port_v2.node : "${port.name} ansible_host=${port.all_fixed_ips[0]}"])
}
