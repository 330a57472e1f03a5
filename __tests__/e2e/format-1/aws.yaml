platform: aws
profile: openshift3
ssh: { allowFrom: [198.18.4.0/24], bastion: { pool: infra } }
aws: { region: us-east-1 }
steps:
  - { run: 'echo "first $API_TOKEN" >>/var/lib/steps', secrets: [api_token], reboot: true }
  - echo second >>/var/lib/steps
pools:
  etcd: { count: 3 }
  master: { count: 1 }
  infra: { count: 1 }
  compute:
    count: 1
    disks:
      data: { sizeGiB: 10, mount: /srv/data }
