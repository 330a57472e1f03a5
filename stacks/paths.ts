import { realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { App, type TerraformStack } from "cdktf";

export function folderOf(stack: TerraformStack): string {
  return join(realpathSync(App.of(stack).outdir), "stacks", stack.node.id);
}

/** A path below the project's folder, as Terraform sees it from the stack's folder, wherever `--output` put that. */
export function fromStackFolder(stack: TerraformStack, projectFolder: string, path: string): string {
  return relative(folderOf(stack), join(realpathSync(projectFolder), path)).replaceAll(sep, "/");
}
