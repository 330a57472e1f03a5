import { DataResource } from "cdktf";
import type { Construct } from "constructs";
import { pin } from "../elements";
import { interpolate } from "../text";

/** A `precondition`, `postcondition` or `assert`. The message is a template, so it may hold expressions. */
export function condition(expression: string, message: string): object {
  return { condition: interpolate(expression), error_message: message };
}

/** Keeps a value in the state as it was when first deployed. It is read back as the resource's `output`. */
export function remember(scope: Construct, id: string, value: string | number): DataResource {
  const record = pin(new DataResource(scope, id, { lifecycle: { ignoreChanges: ["input"] } }));
  record.addOverride("input", value);
  return record;
}
