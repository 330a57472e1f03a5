# shellcheck shell=sh
# Linode leaves the host name to cloud-init, which some regions and images lack.
if [ ! -s /var/lib/cloud/instance/user-data.txt ]; then
  printf '%s\n' "$MUSTER_HOST" >/etc/hostname
  hostname "$MUSTER_HOST"
fi
