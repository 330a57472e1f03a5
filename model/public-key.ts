// Reads a public key as sshd does. No message repeats the value, which may be a private key pasted by mistake.

type FieldTest = (field: Buffer) => boolean;

const bytes =
  (count: number): FieldTest =>
  (field) =>
    field.length === count;
const atLeast =
  (count: number): FieldTest =>
  (field) =>
    field.length >= count;
const word =
  (text: string): FieldTest =>
  (field) =>
    field.toString() === text;

/** The fields that follow the type's name in the wire format: RFC 4253, 5656 and 8709, and OpenSSH's for security keys. */
const fieldsByType = new Map<string, FieldTest[]>([
  ["ssh-ed25519", [bytes(32)]],
  // sshd takes no modulus below 1,024 bits.
  ["ssh-rsa", [atLeast(1), atLeast(128)]],
  ["ecdsa-sha2-nistp256", [word("nistp256"), bytes(65)]],
  ["ecdsa-sha2-nistp384", [word("nistp384"), bytes(97)]],
  ["ecdsa-sha2-nistp521", [word("nistp521"), bytes(133)]],
  ["sk-ssh-ed25519@openssh.com", [bytes(32), atLeast(1)]],
  ["sk-ecdsa-sha2-nistp256@openssh.com", [word("nistp256"), bytes(65), atLeast(1)]],
]);

/** Each field is its length in four bytes, and then its content. Undefined if the last one is not whole. */
function fieldsOf(blob: Buffer): Buffer[] | undefined {
  const fields: Buffer[] = [];
  let offset = 0;
  while (offset + 4 <= blob.length) {
    const end = offset + 4 + blob.readUInt32BE(offset);
    fields.push(blob.subarray(offset + 4, end));
    offset = end;
  }
  return offset === blob.length ? fields : undefined;
}

function causeOf(line: string): string | undefined {
  const paste = 'Paste the one line of a .pub file, such as "ssh-ed25519 AAAA...".';
  if (/PRIVATE KEY|PuTTY-User-Key-File/.test(line))
    return `it is a private key, which must stay out of this file. ${paste}`;
  if (line.includes("BEGIN SSH2 PUBLIC KEY"))
    return "it is in PuTTY's form (RFC 4716). Paste what ssh-keygen -i -f FILE prints.";
  if (/[\r\n]/.test(line)) return "it has more than one line. Give each key an item of its own, on one line.";
  const [type = "", encoded = "", ...comment] = line.split(" ");
  const startsKey = (text: string, next = ""): boolean => fieldsByType.has(text) && next.startsWith("AAAA");
  const holdsLaterKey = [encoded, ...comment].some((text, index) => startsKey(text, comment[index]));
  const tests = fieldsByType.get(type);
  if (holdsLaterKey) {
    return tests
      ? "it holds two keys. Give each an item of its own."
      : "options or a host's name stand before the key. Start the line at the key's type.";
  }
  if (!tests) return `it does not start with the type of an Ed25519, RSA or ECDSA key, and a space. ${paste}`;
  const blob = Buffer.from(encoded, "base64");
  // Node skips what is not base64, and sshd does not.
  const [name, ...fields] = (blob.toString("base64") === encoded && fieldsOf(blob)) || [];
  const again = "Copy the whole line of its .pub file again.";
  if (name && name.toString() !== type) return `its data is not that of a key of the type ${type}. ${again}`;
  const isWhole = fields.length === tests.length && fields.every((field, index) => tests[index]?.(field));
  return isWhole ? undefined : `it is cut short or damaged. ${again}`;
}

export function publicKeyFault(text: string): string | undefined {
  const cause = causeOf(text.trim());
  return cause && `is not an OpenSSH public key: ${cause}`;
}

/** A public key's type and body. Its comment is the user's text, and no part of the key. */
export function withoutComment(publicKey: string = ""): string {
  return publicKey.trim().split(/\s+/, 2).join(" ");
}
