#!/usr/bin/env node
import { loadBundle } from "./launch/bundles";

/** What each file in `commands/` exports. It returns the exit status. */
interface Command {
  run(args: string[]): number | Promise<number>;
}

const commands: Readonly<Record<string, readonly [usage: string, purpose: string]>> = {
  check: ["[FILE...]", "Check environment files; all of the project's if none is named."],
  show: ["ENV [--markdown | --json]", "Show hosts, disks, open ports, variables and the order of work."],
  diff: [
    "OLD NEW | --since REF [--markdown | --json]",
    "Show what a change does to live machines. Exits 2 if it destroys any.",
  ],
  files: ["ENV [--into DIR]", "Write the inventories from the state's outputs."],
  convert: [
    "KIND FILE...",
    "Print an environment file made from nomad, openshift3, muchos, kubernetes or openshift4 settings.",
  ],
  init: ["DIR --example NAME", "Make a project that uses Muster as a package."],
  synth: ["", "Synthesize every environment, and print what each holds."],
  deploy: ["ENV [CDKTF OPTION...]", "Run cdktf deploy with the parallelism that the cluster's size calls for."],
  rehearse: [
    "ENV [--out DIR] [--run COMMAND]",
    "Deploy on stand-ins, run the command there, and destroy. Needs a clone of Muster.",
  ],
  recover: ["ENV [--auto-approve]", "After a killed deploy, find what the state lacks and import it."],
};

function help(names: readonly string[]): string {
  return names.map((name) => `muster ${name} ${commands[name]?.[0]}\n    ${commands[name]?.[1]}`).join("\n");
}

async function main([name = "", ...args]: string[]): Promise<number> {
  const isKnown = Object.hasOwn(commands, name);
  if ([name, ...args].some((arg) => arg === "--help" || arg === "-h") || name === "help") {
    console.log(help(isKnown ? [name] : Object.keys(commands)));
    return 0;
  }
  if (!isKnown) {
    console.error(`${name ? `There is no command "${name}".\n\n` : ""}${help(Object.keys(commands))}`);
    return 1;
  }
  try {
    return await (loadBundle(name) as Command).run(args);
  } catch (error) {
    const { name: kind, code = "", message } = error as NodeJS.ErrnoException;
    if (kind === "UsageError" || code.startsWith("ERR_PARSE_ARGS")) console.error(`${message}\n\n${help([name])}`);
    else if (kind === "UserError" || "syscall" in (error as object)) console.error(message);
    else throw error;
    return 1;
  }
}

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
void main(process.argv.slice(2)).then((status) => (process.exitCode = status));
