---
vars_list:
  - &leaders
    name_suffix: ldr
    sku: Standard_D4s_v3
    perf_profile: perf-small
    vmss_priority: None
    data_disk_count: 2
    data_disk_sku: Premium_LRS
    data_disk_size_gb: 512
    data_disk_caching: ReadWrite
    capacity: 3
    roles:
      namenode: 2
      zkfc: 2
      resourcemanager: 1
      accumulomaster: 1
      zookeeper: 3
      journalnode: 3
      client: 4 # one too many

  - <<: *leaders
    name_suffix: worker
    sku: Standard_L8s_v2
    vmss_priority: Spot
    data_disk_count: 0
    azure_disk_device_path: /dev
    azure_disk_device_pattern: nvme*n1
    capacity: "10"
    roles: { worker: 10 }
