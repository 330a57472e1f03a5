import type { TerraformResource } from "cdktf";
import { addressOf } from "../elements";
import { interpolate } from "../text";

/** An expression where the bindings want a number. The provider gives ids as text, and Terraform converts them. */
export function asNumber(expression: string): number {
  return interpolate(expression) as unknown as number;
}

export function numericId(resource: TerraformResource): number {
  return asNumber(`${addressOf(resource)}.id`);
}

/** An expression where the bindings want a list. */
export function asList(expression: string): string[] {
  return interpolate(expression) as unknown as string[];
}
