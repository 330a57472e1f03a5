#cloud-config
ssh_pwauth: false
preserve_hostname: false
