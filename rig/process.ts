import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

export interface RunOptions {
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** Show the output as it comes, as well as returning it. */
  readonly echo?: boolean;
}

export interface Result {
  /** 128 when a signal ended it. */
  readonly exitCode: number;
  readonly stdout: string;
  /** Both streams, in the order written. */
  readonly output: string;
}

export interface Started {
  readonly child: ChildProcessWithoutNullStreams;
  /** Both streams so far. */
  output(): string;
  readonly result: Promise<Result>;
}

/** Never synchronous: the stand-ins answer from this same process. */
export function start(command: string, args: readonly string[], options: RunOptions = {}): Started {
  const child = spawn(command, args, { cwd: options.cwd, env: { ...process.env, ...options.env } });
  let stdout = "";
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      if (options.echo) process.stdout.write(text);
    });
  }
  // A program may exit without reading its input; its exit code tells the story.
  child.stdin.on("error", () => undefined).end(options.input);
  const result = once(child, "close").then(([code]) => ({ exitCode: code ?? 128, stdout, output }));
  return { child, output: () => output, result };
}

/** Runs a program that may fail. */
export function attempt(command: string, args: readonly string[], options?: RunOptions): Promise<Result> {
  return start(command, args, options).result;
}

/** Runs a program on this process's own terminal, and returns its exit code. */
export async function attached(command: string, args: readonly string[], options: RunOptions = {}): Promise<number> {
  const child = spawn(command, args, { cwd: options.cwd, env: { ...process.env, ...options.env }, stdio: "inherit" });
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

/** Runs a program that must succeed, and returns its standard output. */
export async function run(command: string, args: readonly string[], options?: RunOptions): Promise<string> {
  return succeeded(await attempt(command, args, options), [command, ...args].join(" ")).stdout;
}

export function succeeded(result: Result, what: string): Result {
  if (result.exitCode !== 0) throw new Error(`${what} exited with ${result.exitCode}:\n${result.output.slice(-8000)}`);
  return result;
}
