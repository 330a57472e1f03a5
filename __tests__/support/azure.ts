import { mergeLayers } from "../../model/layers";
import { setBase } from "../e2e/azure/base";

/** The least file that passes on Azure, with edits merged over it. */
export function azureLab(...edits: any[]): any {
  return mergeLayers([setBase, { profile: "ansible" }, ...edits]);
}

export function resourceId(typeAndName: string, group = "old-rg") {
  return `/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/${group}/providers/${typeAndName}`;
}
