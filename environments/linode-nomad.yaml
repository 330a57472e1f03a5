# yaml-language-server: $schema=../environment.schema.json
# Three Nomad clients on Linode that join an existing cluster.
# For a whole new cluster, add "server: { count: 3 }" to the pools, and remove clusterUuid and servers.
platform: linode
profile: nomad
image: linode/ubuntu24.04
size: g6-dedicated-4
ssh:
  user: root
  allowFrom: [203.0.113.0/24] # where you deploy from
linode:
  region: us-ord # the servers' region
nomad:
  prefix: nomad
  clusterUuid: 1a2b3c4d-us-ord # the servers' tag
  servers: [192.168.200.11, 192.168.200.12, 192.168.200.13] # their private addresses
  sudoUsername: admin
pools:
  client: { count: 3 }
