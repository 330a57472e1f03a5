# yaml-language-server: $schema=../environment.schema.json
# OpenShift 4 on vSphere, from DNS to healthy operators. See docs/profiles/openshift4.md for what must exist first.
platform: vsphere
profile: openshift4
domain: oak.example.com # <metadata.name>.<baseDomain> of install-config.yaml
image: rhcos-4.20 # a template that has never been booted
firewall:
  allowFrom: [203.0.113.0/24] # who may reach the API and the console
vsphere:
  datacenter: lab
  cluster: compute
  datastore: nvme
  network: Lab Network
  folder: oak # the folder that install-config.yaml names
  subnet: 192.0.2.0/24
  gateway: 192.0.2.1
  nameservers: [192.0.2.2]
openshift4:
  installDirectory: ~/openshift/oak
  # bootstrap: done # add this line after the first deploy
  helper:
    address: 192.0.2.10
    user: admin
    # The line of its /etc/ssh/ssh_host_ecdsa_key.pub:
    hostKey: ecdsa-sha2-nistp256 AAAAE2VjZHNhLXNoYTItbmlzdHAyNTYAAAAIbmlzdHAyNTYAAABBBH/rhD3albVsod5RTxwckHmFuOSU5nK/c//A7JtbdF1yokEDM5tzm+kBNfFxIktGyRfHVBRZxN3uZaLml0fnz5g=
  dns:
    server: 192.0.2.2
    tsig: { keyName: muster } # its secret is TF_VAR_dns_key_secret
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
    count: 2 # or 0, for a compact cluster
    vsphere: { firstAddress: 192.0.2.31, cores: 4, memoryMiB: 24576 }
