---
ec2_region: us-west-2
ec2_image_name: openshift-rhel7_*
ec2_keypair: shop
ec2_master_instance_type: r5.large
ec2_node_instance_type: "{{ ec2_master_instance_type }}"
ec2_master_security_groups: ['integration', 'integration-master']
ec2_node_security_groups:
  - integration
ec2_assign_public_ip: no
num_nodes: 6
debug_level: 2
