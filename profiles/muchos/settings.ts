import * as v from "valibot";
import { section, setting, topOnly, topOrPool } from "../../model/setting";
import { absolutePath, flag, matching } from "../../model/values";

export const defaultMountRoot = "/var/data";

export const muchosSettings = section("muchos", {
  hdfsHa: setting(
    topOnly,
    "nothing",
    v.optional(flag, false),
    "HDFS runs with standby namenodes, which takes the roles `journalnode` and `zkfc`.",
  ),
  perfProfile: setting(
    topOrPool,
    "nothing",
    v.optional(matching(/^[\w.-]+$/, "the name of a section of muchos.props, such as perf-small"), "perf-small"),
    "The section of `muchos.props` that tunes a scale set's hosts.",
  ),
  mountRoot: setting(
    topOrPool,
    "nothing",
    v.optional(absolutePath, defaultMountRoot),
    "Muchos mounts a scale set's disks at this path with 1, 2 and so on added. `/mnt/resource` is the temporary disk.",
  ),
  devicePath: setting(
    topOrPool,
    "nothing",
    v.optional(absolutePath),
    "The folder in which Muchos finds a scale set's disks. Without it, where Azure shows data disks for the size.",
  ),
  devicePattern: setting(
    topOrPool,
    "nothing",
    v.optional(matching(/^[\w*?.-]+$/, "a file pattern, such as nvme*n1")),
    "The names of those disks. `nvme*n1`, with `devicePath: /dev`, is local NVMe. Without it, the data disks.",
  ),
});
