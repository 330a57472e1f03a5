platform: vsphere
profile: kubernetes
domain: lab.example.net
image: templates/rocky-9
ssh: { user: rocky, bastion: { host: jump.example.net, user: jump } }
vsphere:
  datacenter: dc1
  cluster: compute
  datastore: ssd
  network: lab
steps:
  - { run: 'echo "first $API_TOKEN" >>/var/lib/steps', secrets: [api_token], reboot: true }
  - echo second >>/var/lib/steps
pools:
  master:
    count: 3
    vsphere: { subnet: 192.0.2.0/24, gateway: 192.0.2.1, nameservers: [192.0.2.2], firstAddress: 192.0.2.21 }
  node:
    count: 1
    disks:
      data: { sizeGiB: 10, mount: /srv/data }
      raw: { sizeGiB: 10 }
