platform: openstack
profile: kubernetes
domain: k8s.example.com
image: Rocky 9
size: m1.large
ssh: { user: rocky, allowFrom: [198.18.4.0/24], bastion: { pool: gate } }
openstack: { network: tenant-net, antiAffinity: soft }
steps:
  - { run: 'echo "first $API_TOKEN" >>/var/lib/steps', secrets: [api_token], reboot: true }
  - echo second >>/var/lib/steps
pools:
  gate:
    openstack: { floatingIpPool: public }
  master:
    count: 3
    disks:
      etcd: { sizeGiB: 10, mount: /var/lib/etcd, filesystem: xfs }
  node:
    count: 1
    retired: [1]
    rerunSteps: 2
    disks:
      data: { sizeGiB: 10, mount: /srv/data }
      logs: { sizeGiB: 10, mount: /srv/data/logs }
      raw: { sizeGiB: 10 }
  veteran:
    disks:
      data: { sizeGiB: 10, mount: /srv/data }
    hosts:
      1:
        adopt:
          id: 11111111-1111-4111-8111-111111111111
          disks: { data: 22222222-2222-4222-8222-222222222222 }
        openstack:
          adopt: { bootVolume: 33333333-3333-4333-8333-333333333333 }
