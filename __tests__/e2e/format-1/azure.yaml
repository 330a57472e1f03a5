platform: azure
profile: muchos
image: almalinux-x86_64|almalinux|9-gen2|latest
size: Standard_D8s_v3
ssh: { user: azureuser, allowFrom: [198.18.4.0/24], bastion: { pool: proxy } }
azure: { location: westus2 }
disks:
  data1: { sizeGiB: 32, mount: /srv/data }
steps:
  - { run: 'echo "first $API_TOKEN" >>/var/lib/steps', secrets: [api_token], reboot: true }
  - echo second >>/var/lib/steps
pools:
  proxy: {}
  leader:
    count: 3
    roles: { namenode: 1, resourcemanager: 1, accumulomaster: 1, zookeeper: 3 }
    disks:
      raw: { sizeGiB: 32 }
  worker:
    count: 1
    azure: { scaleSet: false }
    disks:
      raw: { sizeGiB: 32 }
