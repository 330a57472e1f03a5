import * as v from "valibot";
import { section, setting, topOnly } from "../../model/setting";
import { ipv4, matching, userName } from "../../model/values";

export const nomadSettings = section("nomad", {
  prefix: setting(
    topOnly,
    "new-hosts",
    v.optional(matching(/^[a-z](?:[_.-]?[a-z0-9])*$/i, "letters and digits, with single - _ . between them"), "nomad"),
    "The start of each host's name, `<prefix>-<pool>-<number>-<uuid>`. In the name, `_` and `.` become `-`.",
  ),
  uuid: setting(
    topOnly,
    "new-hosts",
    v.optional(matching(/^[a-z0-9]{1,32}$/i, "up to 32 letters and digits, such as 9f3c01ab")),
    "The end of each host's name. Without it, 8 digits made from the environment's name.",
  ),
  clusterUuid: setting(
    topOnly,
    "nothing",
    v.optional(matching(/^[a-z0-9][\w.-]{2,49}$/i, "3 to 50 letters, digits and - _ . such as 1a2b3c4d-us-ord")),
    "Nomad's datacenter. On Linode it is also the tag by which Consul finds its peers, and changes like other `tags`. Needed to join an existing cluster; otherwise `<uuid>-<region>`.",
  ),
  region: setting(
    topOnly,
    "nothing",
    v.optional(matching(/^[a-z][\w-]*$/i, "a name of letters, digits, _ and -")),
    "Nomad's region. Without it, `linode.region`, or `global` on other platforms.",
  ),
  servers: setting(
    topOnly,
    "nothing",
    v.optional(v.array(ipv4), []),
    "The private addresses of an existing cluster's servers, which the firewall admits. Needed unless the file has servers of its own.",
  ),
  peers: setting(
    topOnly,
    "nothing",
    v.optional(v.array(ipv4), []),
    "The private addresses of that cluster's other clients. Consul's gossip runs between all members, so the firewall admits these too.",
  ),
  sudoUsername: setting(
    topOnly,
    "nothing",
    v.optional(userName),
    "The user that the playbooks create. Without it, pass `sudo_username` to Ansible yourself.",
  ),
});
