import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../../../cli/commands/convert";
import { limits } from "../../../model/limits";
import { faultsOf } from "../../support/clusters";

function saved(content: string | Buffer) {
  const file = join(mkdtempSync(join(tmpdir(), "muster-")), "vars");
  writeFileSync(file, content);
  return file;
}

afterEach(() => jest.restoreAllMocks());

it("prints the file alone on standard output, and check refuses it until it is filled in", async () => {
  const output = jest.spyOn(process.stdout, "write").mockReturnValue(true);
  const errors = jest.spyOn(console, "error").mockReturnValue();
  const file = saved("\uFEFFregion: fr-par\ncluster_uuid: abc\ncolour: red\n");
  expect(await run(["nomad", file])).toBe(0);

  const [[text]] = output.mock.calls;
  expect(text).toContain("  region: fr-par\n");
  expect(faultsOf(text as string)).toEqual([
    expect.stringMatching(/size: is still to be filled in. Replace FILL_IN with a plan, such as/),
    expect.stringContaining("ssh.allowFrom.0: is still"),
    expect.stringContaining("nomad.servers.0: is still"),
  ]);
  expect(errors.mock.calls.flat()).toEqual([
    `Not carried over:\n  ${file}:3 colour: Muster has no such setting.`,
    expect.stringMatching(/^Still to do in the new file:(\n.*FILL_IN.*){3}$/),
  ]);
});

it("holds a file to the loader's limit, and names one that is missing", async () => {
  await expect(run(["nomad", saved("#".repeat(limits.fileBytes + 1))])).rejects.toThrow(
    /vars:1 the file is larger than/,
  );
  await expect(run(["nomad", "absent.yml"])).rejects.toThrow(/^absent.yml:1 the file cannot be read/);
});
