// States and saved plans hold secrets, such as host keys, and Terraform makes their files readable by everyone.
import { appendFileSync, chmodSync, existsSync, mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";

export function closeToOthers(path: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  if (mode & 0o077) chmodSync(path, mode & 0o7700);
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  closeToOthers(folder);
}

/** Terraform keeps the mode of a file that exists, and takes an empty one for no state. */
export function makePrivateState(state: string): void {
  makePrivateFolder(dirname(state));
  for (const file of [state, `${state}.backup`]) {
    if (!existsSync(file)) appendFileSync(file, "");
    closeToOthers(file);
  }
}
