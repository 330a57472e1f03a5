import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { join } from "node:path";
import { run } from "./process";

export interface Certificate {
  readonly certFile: string;
  readonly keyFile: string;
  readonly cert: string;
  readonly key: string;
}

/** A certificate for these addresses and host names that is also its own authority. */
export async function selfSignedCertificate(
  directory: string,
  names: readonly string[] = ["127.0.0.1", "localhost"],
): Promise<Certificate> {
  const certFile = join(directory, "certificate.pem");
  const keyFile = join(directory, "certificate.key");
  const alternativeNames = names.map((name) => `${isIP(name) ? "IP" : "DNS"}:${name}`).join(",");
  await run("openssl", [
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 7 -subj /CN=muster-rig".split(" "),
    ...["-addext", `subjectAltName=${alternativeNames}`, "-keyout", keyFile, "-out", certFile],
  ]);
  return { certFile, keyFile, cert: await readFile(certFile, "utf8"), key: await readFile(keyFile, "utf8") };
}
