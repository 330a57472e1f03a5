// Node 20 has no compile cache of its own, and compiling is a third of a short command's time.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";

/** Bytecode is not portable, and a package may be built on one kind of machine and run on another. */
export function bytecodePath(bundle: string): string {
  return `${bundle}.${process.platform}-${process.arch}.bytecode`;
}

/** V8 ignores bytecode that another version of it wrote, and compiles the text. */
export function compileBundle(path: string, text: string, cachedData?: Buffer): Script {
  return new Script(`(function (exports, require, module, __dirname) {${text}\n})`, { filename: path, cachedData });
}

/** Runs a CommonJS bundle and returns its exports. */
export function runBundle(path: string): unknown {
  const bytecode = existsSync(bytecodePath(path)) ? readFileSync(bytecodePath(path)) : undefined;
  const script = compileBundle(path, readFileSync(path, "utf8"), bytecode);
  const module = { exports: {} };
  script.runInThisContext()(module.exports, createRequire(path), module, dirname(path));
  return module.exports;
}
