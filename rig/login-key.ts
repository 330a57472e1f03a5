import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { run } from "./process";

export interface LoginKey {
  readonly file: string;
  readonly privateKey: string;
  readonly publicKey: string;
}

export async function makeLoginKey(file: string): Promise<LoginKey> {
  mkdirSync(dirname(file), { recursive: true });
  await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "rig", "-f", file]);
  return { file, privateKey: readFileSync(file, "utf8"), publicKey: readFileSync(`${file}.pub`, "utf8").trim() };
}
