import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { run } from "./process";

export interface KeyPair {
  readonly privateKey: string;
  readonly publicKey: string;
}

export interface LoginKey extends KeyPair {
  readonly file: string;
}

export async function makeLoginKey(file: string, type: "ed25519" | "ecdsa" = "ed25519"): Promise<LoginKey> {
  mkdirSync(dirname(file), { recursive: true });
  await run("ssh-keygen", ["-q", "-t", type, "-N", "", "-C", "rig", "-f", file]);
  return { file, privateKey: readFileSync(file, "utf8"), publicKey: readFileSync(`${file}.pub`, "utf8").trim() };
}
