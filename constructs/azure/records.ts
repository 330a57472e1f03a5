import type { Construct } from "constructs";
import { pin } from "../elements";
import { TerraformData } from "../terraform-data";
import { interpolate } from "../text";

/** A `precondition`, `postcondition` or `assert`. The message is a template, so it may hold expressions. */
export function condition(expression: string, message: string): object {
  return { condition: interpolate(expression), error_message: message };
}

/** Keeps a value in the state as it was when first deployed. It is read back as the resource's `output`. */
export function remember(scope: Construct, id: string, value: string | number): TerraformData {
  return pin(new TerraformData(scope, id, { input: value, lifecycle: { ignoreChanges: ["input"] } }));
}
