// A new volume may read as noise, so only the state can tell readiness that nothing has written to it.
// The mark that says so is an attribute of the disk's resource. Terraform sets it at creation and never later,
// so older and imported disks lack it, and takes it off for good once the disk is left raw.
import type { Disk, Host } from "../model/cluster";

export interface DiskMark {
  /** The attribute's value. */
  readonly value: string | undefined;
  /** For `ignore_changes`. */
  readonly ignored: string[];
  /** A bare expression for whether the resource at this address has the mark. */
  isOn(address: string): string;
}

export function diskMark(host: Host, disk: Disk, attribute: string, value: string): DiskMark {
  const isAdopted = disk.adoptedId !== undefined;
  const isRaw = disk.settings.mount === undefined || !host.settings.readiness;
  return {
    value: isRaw || isAdopted ? undefined : value,
    ignored: isRaw && !isAdopted ? [] : [attribute],
    isOn: (address) => `try(${address}.${attribute} == "${value}", false)`,
  };
}

const markTag = "muster:formats";
/** EC2 and Azure take 50, and on Azure the environment's tag is yet to come. */
const mostTags = 49;

/** The mark as one more tag, if there is room for it. */
export function tagMark(
  host: Host,
  disk: Disk,
  tags: Record<string, string>,
): DiskMark & { readonly tags: Record<string, string> } {
  const mark = diskMark(host, disk, `tags["${markTag}"]`, "true");
  const { value } = mark;
  return { ...mark, tags: value && Object.keys(tags).length < mostTags ? { ...tags, [markTag]: value } : tags };
}
