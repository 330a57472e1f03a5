# yaml-language-server: $schema=../environment.schema.json
# Hosts for openshift-ansible on EC2, in a VPC of their own: a master, two compute nodes and an infra node.
# The profile supplies CentOS Stream 9 on m7i.large, with a root and a docker disk for each host.
platform: aws
profile: openshift3
ssh:
  allowFrom: [203.0.113.0/24] # where you deploy from
aws:
  readEnv: true # ec2_* and os_* variables fill in what this file leaves out, such as the region (us-east-1)
pools:
  etcd: { count: 0 } # with none, etcd runs on the masters
  master: { count: 1 }
  compute: { count: 2 }
  infra: { count: 1 }
