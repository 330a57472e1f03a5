import { runCommand } from "../command";
import { runSealed } from "../seal";

runCommand(async (command) => {
  if (command.length === 0) throw new Error("Usage: npm run rig:run -- PROGRAM [ARGUMENT...]");
  return (await runSealed(command, { echo: true })).exitCode;
});
