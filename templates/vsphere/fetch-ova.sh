#!/bin/sh
# Downloads an OVA, and keeps it only if it is the one that the file names.
# shellcheck disable=SC2154 # Terraform sets the variables.
set -eu

curl --fail --location --silent --show-error --retry 3 --create-dirs --output "$ova_file.part" --url "$ova_url" --globoff
found=$(openssl dgst -sha256 -r "$ova_file.part" | cut -d ' ' -f 1)
if [ "$found" != "$ova_sha256" ]; then
  rm "$ova_file.part"
  echo "The OVA has the SHA-256 $found, not $ova_sha256. Check vsphere.ova.url and vsphere.ova.sha256." >&2
  exit 1
fi
mv "$ova_file.part" "$ova_file"
