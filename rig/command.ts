/** Runs one of the rig's commands, which returns its exit code. A failure is reported without a stack trace. */
export function runCommand(command: (args: string[]) => Promise<number>): void {
  command(process.argv.slice(2)).then(process.exit, (error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
}
