#!/bin/bash

# Another cluster would lose its load balancer.
served=$(sed -n 's/^# Muster cluster: //p' /etc/haproxy/haproxy.cfg 2>/dev/null || true)
[ "${served:-$DOMAIN}" = "$DOMAIN" ] ||
  fail "this helper serves $served. Use another host or, if that cluster is gone, delete /etc/haproxy/haproxy.cfg there."

dnf install -y bind-utils firewalld haproxy httpd jq openssl policycoreutils-python-utils
if [ -z "$served" ] && [ -e /etc/haproxy/haproxy.cfg ]; then
  cp --backup=numbered /etc/haproxy/haproxy.cfg /etc/haproxy/haproxy.cfg.before-muster
fi
systemctl enable --now firewalld
if selinuxenabled; then setsebool -P haproxy_connect_any on; fi
