import type { TerraformCondition } from "cdktf";
import { interpolate, literal } from "../text";

/** Stops the plan with the message unless the bare expression holds. */
export function required(expression: string, message: string): TerraformCondition {
  return { condition: interpolate(expression), errorMessage: literal(message) };
}
