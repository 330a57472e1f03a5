import { runCommand } from "../command";
import { attachSealed } from "../seal";

runCommand(async (command) => {
  if (command.length === 0) throw new Error("Usage: npm run rig:run -- PROGRAM [ARGUMENT...]");
  return attachSealed(command);
});
