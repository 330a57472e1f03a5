import { generateKeyPairSync, randomInt, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { selfSignedCertificate, type Certificate } from "../../certificate";
import { run } from "../../process";

export interface SigningRequest {
  readonly request: string;
  readonly key: string;
  readonly keyFile: string;
}

/** The one certificate authority of the stand-in cluster. */
export class Authority {
  private constructor(
    private readonly directory: string,
    readonly root: Certificate,
  ) {}

  static async create(directory: string): Promise<Authority> {
    return new Authority(directory, await selfSignedCertificate(directory));
  }

  /** `subject` is in openssl's form, such as /O=system:nodes/CN=name. */
  async request(subject: string, names: readonly string[] = []): Promise<SigningRequest> {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "prime256v1" });
    const key = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const keyFile = this.save(key);
    const alternatives = names.map((name) => `${isIP(name) ? "IP" : "DNS"}:${name}`).join(",");
    const extensions = names.length > 0 ? ["-addext", `subjectAltName=${alternatives}`] : [];
    return {
      key,
      keyFile,
      request: await run("openssl", ["req", "-new", "-key", keyFile, "-subj", subject, ...extensions]),
    };
  }

  /** With 0 days, the certificate has expired at once. */
  sign(request: string, days = 1): Promise<string> {
    const signer = ["-CA", this.root.certFile, "-CAkey", this.root.keyFile, "-set_serial", String(randomInt(2 ** 40))];
    return run("openssl", ["x509", "-req", "-copy_extensions", "copy", "-days", String(days), ...signer], {
      input: request,
    });
  }

  async issue(subject: string, names?: readonly string[], days?: number): Promise<Certificate> {
    const { request, key, keyFile } = await this.request(subject, names);
    const cert = await this.sign(request, days);
    return { cert, certFile: this.save(cert), key, keyFile };
  }

  private save(pem: string): string {
    const path = join(this.directory, `${randomUUID()}.pem`);
    writeFileSync(path, pem);
    return path;
  }
}
