# yaml-language-server: $schema=../environment.schema.json
# Hosts for Kubespray on OpenStack: one master and two nodes on an existing network.
platform: openstack
profile: kubernetes
domain: k8s.example.com
image: Rocky 9
size: m1.large
ssh:
  user: rocky
  allowFrom: [203.0.113.0/24] # where you deploy from
openstack:
  network: k8s-net
  securityGroups: [local-ssh, local-consul] # existing groups; the cluster gets its own as well
  antiAffinity: soft
steps:
  - name: Install unzip
    run: |
      if [ -e /run/ostree-booted ]; then
        rpm-ostree install --idempotent --allow-inactive unzip
      else
        dnf install -y unzip
      fi
    reboot: true
pools:
  master: { count: 1 }
  node: { count: 2 }
