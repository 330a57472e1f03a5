import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { packageRoot } from "../../model/templates";

const made: string[] = [];
afterAll(() => made.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A throwaway project whose app is this checkout's. */
export function project(files: Record<string, string | Buffer | object> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "muster-test-"));
  made.push(folder);
  const write = (path: string, content: string | Buffer | object) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(
      join(folder, path),
      typeof content === "string" || Buffer.isBuffer(content) ? content : stringify(content),
    );
  };
  write("cdktf.json", JSON.stringify({ language: "typescript", app: `node "${join(packageRoot, "dist/main.js")}"` }));
  for (const [path, content] of Object.entries(files)) write(path, content);
  const run = (program: string, args: string[], env = {}) =>
    spawnSync(program, args, {
      cwd: folder,
      encoding: "utf8",
      env: { PATH: process.env.PATH, ...env },
      maxBuffer: Infinity,
    });
  const muster = (args: string[], env = {}) =>
    run(process.execPath, [join(packageRoot, "dist/muster.js"), ...args], env);
  return { folder, write, run, muster };
}
