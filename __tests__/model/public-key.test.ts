import { publicKeyFault } from "../../model/public-key";
import { faultsOf, lab } from "../support/clusters";
import { publicKeyLines } from "../support/keys";

const { ed25519, rsa } = publicKeyLines;
const dataOf = (line: string) => line.split(" ")[1]!;

describe.each(Object.entries(publicKeyLines))("an %s key", (_, line) => {
  it("passes, with or without a comment and a line end", () => {
    expect(faultsOf(lab({ ssh: { publicKeys: [line, `${line} Ann's laptop\r\n`] } }))).toEqual([]);
  });

  it("is refused wherever it is cut short", () => {
    const cuts = Array.from(line, (_, length) => line.slice(0, length));
    expect(cuts.filter((cut) => publicKeyFault(cut) === undefined)).toEqual([]);
  });
});

it("takes a security key's", () => {
  const type = "sk-ssh-ed25519@openssh.com";
  const fields = [type, "k".repeat(32), "ssh:"].map((text) => `\0\0\0${String.fromCharCode(text.length)}${text}`);
  expect(publicKeyFault(`${type} ${btoa(fields.join(""))}`)).toBeUndefined();
});

it.each([
  ["cut short", ed25519.slice(0, -8)],
  ["cut short or damaged", `${rsa.slice(0, 80)} ${rsa.slice(80)}`],
  ["cut short or damaged", `${ed25519}AAAA`],
  ["not that of a key of the type ssh-rsa", `ssh-rsa ${dataOf(ed25519)}`],
  ["PuTTY's form", `---- BEGIN SSH2 PUBLIC KEY ----\n${dataOf(ed25519)}\n---- END SSH2 PUBLIC KEY ----`],
  ["a private key", `PuTTY-User-Key-File-3: ssh-ed25519\nPublic-Lines: 1\n${dataOf(ed25519)}`],
  ["options or a host's name", `from="10.0.0.0/8",no-pty ${ed25519}`],
  ["two keys", `${ed25519} ann ${rsa}`],
  ["more than one line", `${ed25519}\n${rsa}`],
  ["does not start with the type", "~/.ssh/id_ed25519.pub"],
])("says %j at the key's place, and does not repeat the key", (cause, key) => {
  const faults = faultsOf(lab({ ssh: { publicKeys: [key] } }));
  expect(faults).toEqual([expect.stringMatching(new RegExp(`^lab.yaml:\\d+:\\d+ ssh.publicKeys.0: .*${cause}`))]);
  expect(faults[0]).not.toMatch(/AAAA\w/);
});
