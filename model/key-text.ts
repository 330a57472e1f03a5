/** A public key's type and body. Its comment is the user's text, and no part of the key. */
export function withoutComment(publicKey: string = ""): string {
  return publicKey.trim().split(/\s+/, 2).join(" ");
}
