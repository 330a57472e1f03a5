# yaml-language-server: $schema=../environment.schema.json
# Scale sets for Apache Fluo Muchos: leaders and workers on private addresses, behind a proxy VM.
platform: azure
profile: muchos
image: almalinux-x86_64|almalinux|9-gen2|latest # offer|publisher|sku|version
size: Standard_D8s_v3
tags: { application: accumulo }
ssh:
  user: azureuser
  allowFrom: [203.0.113.0/24] # where you deploy from
  bastion: { pool: proxy }
azure:
  location: westus2
  resourceGroup: { name: accumulo-rg }
  subnet: { serviceEndpoints: [Microsoft.Storage] }
muchos:
  perfProfile: azd8s
pools:
  proxy:
    disks:
      data1: { sizeGiB: 64 }
  leader:
    count: 3
    roles: { namenode: 1, resourcemanager: 1, accumulomaster: 1, zookeeper: 3 } # each on the first hosts
    disks:
      data1: { sizeGiB: 128, type: Premium_LRS }
  worker:
    count: 4
    roles: [worker]
    disks:
      data1: { sizeGiB: 128 }
      data2: { sizeGiB: 128 }
      data3: { sizeGiB: 128 }
