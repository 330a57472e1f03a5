# shellcheck shell=sh
: "${url:?}" "${sha256:?}" "${config:?}" "${unit:?}"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
curl --fail --silent --show-error --location --output "$work/consul.zip" "$url"
echo "$sha256  $work/consul.zip" | sha256sum --check --quiet
unzip -q "$work/consul.zip" consul -d "$work"
install -m 0755 "$work/consul" /usr/local/bin/consul

getent passwd consul >/dev/null || useradd --system --user-group --home-dir /var/consul --shell /bin/false consul
install -d -o consul -g consul -m 0750 /var/consul
install -d -o root -g consul -m 0750 /etc/consul.d/client
printf '%s\n' "$config" >/etc/consul.d/client/config.json
if [ -n "${CONSUL_ENCRYPT_KEY:-}" ]; then
  printf '{"encrypt":"%s"}\n' "$CONSUL_ENCRYPT_KEY" >"$work/encrypt.json"
  install -o root -g consul -m 0640 "$work/encrypt.json" /etc/consul.d/client/encrypt.json
fi

printf '%s' "$unit" >"$work/consul.service"
install -D -m 0644 "$work/consul.service" /etc/systemd/system/consul.service
systemctl daemon-reload
systemctl enable consul
systemctl restart consul
