platform: vsphere
profile: openshift4
domain: oak.example.com
image: rhcos-4.20
firewall:
  allowFrom: [198.18.4.0/24]
vsphere:
  datacenter: lab
  cluster: compute
  datastore: nvme
  network: Lab Network
  folder: oak
  subnet: 192.0.2.0/24
  gateway: 192.0.2.1
  nameservers: [192.0.2.2]
openshift4:
  installDirectory: ~/openshift/oak
  timeouts: { bootSeconds: 300, bootstrapSeconds: 300, nodesSeconds: 300, operatorsSeconds: 300 }
  helper:
    address: 192.0.2.10
    user: admin
  dns:
    server: 192.0.2.2
    tsig: { keyName: muster }
  sealedSecrets:
    install: true
    certificateFile: ~/openshift/oak-sealing/tls.crt
    keyFile: ~/openshift/oak-sealing/tls.key
pools:
  bootstrap:
    vsphere: { firstAddress: 192.0.2.20 }
  master:
    count: 3
    vsphere: { firstAddress: 192.0.2.21, memoryMiB: 24576, memoryReservationMiB: 24576 }
  worker:
    count: 2
    vsphere: { firstAddress: 192.0.2.31, cores: 4, memoryMiB: 24576 }
