#!/bin/bash

if control_plane_runs; then
  echo "The control plane is up, so bootstrap.ign is not needed."
  exit 0
fi

ignition=$PRIVATE.bootstrap.ign
base64 -di "$PRIVATE.bootstrap" 2>/dev/null | gunzip >"$ignition" 2>/dev/null ||
  fail "no readable bootstrap.ign. Put it in openshift4.installDirectory, or set the variable" \
    "openshift_bootstrap_ignition to the output of: gzip -c bootstrap.ign | base64"
[ "$(sha512sum <"$ignition")" = "$SHA512  -" ] ||
  fail "bootstrap.ign does not have the hash that its node would verify." \
    "Set the variable openshift_bootstrap_sha512 to the first word of: sha512sum bootstrap.ign"
refuse_if_expired "$ignition"
# Later steps need it, and by then the machines would exist.
read_kubeconfig

if selinuxenabled; then
  semanage port -a -t http_port_t -p tcp "$HTTP_PORT" 2>/dev/null || semanage port -m -t http_port_t -p tcp "$HTTP_PORT"
fi
cat >/etc/httpd/conf/muster.conf <<CONFIG
Define LISTEN $HELPER_ADDRESS:$HTTP_PORT
Define BOOTSTRAP_ADDRESS $BOOTSTRAP_ADDRESS
Define EXPIRY $(date -d "@$(expiry_of "$ignition")" +%Y%m%d%H%M%S)
$HTTPD_CONFIG
CONFIG
install -d -m 750 -g apache "${IGNITION_FILE%/*}"
install -d -m 710 -g apache /run/httpd/instance-muster
httpd -t -f conf/muster.conf
install -m 640 -g apache "$ignition" "$IGNITION_FILE"
systemctl enable httpd@muster
systemctl restart httpd@muster
load_haproxy "$WANTED_CONFIG"
echo "bootstrap.ign is on offer to $BOOTSTRAP_ADDRESS alone."
