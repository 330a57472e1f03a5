platform: linode
profile: nomad
image: linode/ubuntu24.04
size: g6-dedicated-4
ssh: { user: root, allowFrom: [198.18.4.0/24], bastion: { pool: gate } }
linode: { region: us-ord }
steps:
  - { run: 'echo "first $API_TOKEN" >>/var/lib/steps', secrets: [api_token], reboot: true }
  - echo second >>/var/lib/steps
pools:
  gate: {}
  server: { count: 3 }
  client:
    count: 1
    disks:
      data: { sizeGiB: 10, mount: /srv/data }
      raw: { sizeGiB: 10 }
