import { realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { App, type TerraformStack } from "cdktf";

/** A path below the project's folder, as Terraform sees it from the stack's folder, wherever `--output` put that. */
export function fromStackFolder(stack: TerraformStack, projectFolder: string, path: string): string {
  const stackFolder = join(realpathSync(App.of(stack).outdir), "stacks", stack.node.id);
  return relative(stackFolder, join(realpathSync(projectFolder), path)).replaceAll(sep, "/");
}
