---
all:
  vars:
    provision_group: nodes
    cluster_name: oak
    base_domain: "{{ cluster_name }}.example.net"
    installation_directory: ~/upi/oak
    use_static_ip: yes
    ova_remote_path: https://mirror.example.net/rhcos-4.14.ova
    ova_remote_sha256: https://mirror.example.net/sha256sum.txt
    ova_local_path: /tmp/rhcos.ova
    ova_vm_name: rhcos-4.14
    vcenter_network: Lab Network
    vcenter_datastore: shared
    vcenter_hardware_version: 15
    vcenter_password: SECRET-vcenter
    sealed_secrets_namespace: sealing
  children:
    helper:
      hosts:
        lb.oak.example.net:
          ip: 192.0.2.10
          httpd_port: 8081
    nodes:
      vars:
        gateway: 192.0.2.1
        mask: 255.255.255.128
        dns: 192.0.2.2
        interface: ens192
      hosts:
        bootstrap: { ip: 192.0.2.20, cores: 2, memory: 16384, datastore: shared }
        master0: &master
          etcd_name: etcd-0
          ip: 192.0.2.21
          cores: 4
          memory: 24576
          mem_reservation: 24576
          latencySensitivity: High
          datastore: local-1
        master1: { <<: *master, ip: 192.0.2.22, datastore: local-2 }
        master2: { <<: *master, ip: 192.0.2.23, datastore: shared }
        worker0: { ip: 192.0.2.31, cores: 4, memory: 16384, datastore: shared }
        worker1: { ip: 192.0.2.32, cores: 8, memory: 16384, datastore: shared }
        store-0:
          ip: 192.0.2.41
          cores: 10
          memory: 49152
          hypervisor: esxi1.example.net
          nested_virt: true
          disks:
            - { size_gb: 200, datastore: shared, scsi_controller: 0, unit_number: 0 }
            - { size_gb: 800, datastore: local-1, scsi_controller: 0, unit_number: 1, type: thin }
