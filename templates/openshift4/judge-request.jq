# Prints why a certificate signing request must stay pending, or nothing if it may be approved.
#   $waiting   the nodes that have yet to join: [{name, address, registered}]
#   $subject   the request's subject, as RFC 2253 text
#   $extras    its attributes and extensions, as openssl prints them

def items: [splits("[,\n]") | gsub("^ +| +$"; "") | select(. != "")];

def require(holds; reason): if holds then empty else reason end;

def used_for($purpose): require(.usages - ["digital signature", "key encipherment"] == [$purpose];
  "its usages are \(.usages | join(", "))");

def asked_by($user): require(.username == $user; "its requester is \(.username), not \($user)");

# Anything but these headings counts as a name, so an extension that this policy does not know is refused.
(($extras | items) - ["Attributes:", "(none)", "a0:00", "Requested Extensions:", "X509v3 Subject Alternative Name:"])
  as $names
| ($subject | ltrimstr("subject=") | split(",") | sort) as $parts
| (first($waiting[] | select($parts == ["CN=system:node:\(.name)", "O=system:nodes"])) // null) as $node
| .spec
| first(
    if $node == null then
      "it is not for a node that is due to join (\($subject))"
    elif .signerName == "kubernetes.io/kube-apiserver-client-kubelet" then
      asked_by("system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"),
      used_for("client auth"),
      require($names == []; "a client certificate has no use for \($names | join(", "))"),
      require($node.registered | not; "\($node.name) is already registered")
    elif .signerName == "kubernetes.io/kubelet-serving" then
      asked_by("system:node:\($node.name)"),
      require(any(.groups[]; . == "system:nodes"); "its requester is not in system:nodes"),
      used_for("server auth"),
      require($names != []; "it names no address"),
      (($names - ["DNS:\($node.name)", "DNS:\($node.name | split(".")[0])", "IP Address:\($node.address)"]) as $foreign
        | require($foreign == []; "it also claims \($foreign | join(", "))"))
    else
      "its signer is \(.signerName)"
    end
  )
