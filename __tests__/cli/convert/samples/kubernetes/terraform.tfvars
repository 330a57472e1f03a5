# Staging cluster
OS_AUTH_URL    = "https://keystone.example.net:5000/v3"
OS_TENANT_NAME = "platform"
OS_USERNAME    = "deployer"
OS_PASSWORD    = "SECRET-keystone"

k8s_masters = "3" // quoted, as Terraform 0.11 liked it
k8s_nodes   = 5
master_type = "c2.xlarge"
/* node_type = "m1.small"
   was too small */
domain_name  = "staging.example.net"
network_name = "tenant net"

local_ssh_sec_group    = "Office SSH"
local_consul_sec_group = "consul"
private_key_file       = "~/.ssh/staging"
public_key_file        = "~/.ssh/staging.pub"

consul_join_ip     = "10.0.0.9"
consul_datacenter  = "east"
consul_encrypt_key = <<KEY
SECRET-gossip
KEY
