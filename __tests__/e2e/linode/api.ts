import type { Rig } from "../../../rig/rig";

/** Every page of one of the stand-in's lists, oldest first. */
export async function list(rig: Rig, path: string): Promise<any[]> {
  const items: any[] = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const answer: any = await (await fetch(`${rig.standIn.env.LINODE_URL}/v4/${path}?page=${page}`)).json();
    items.push(...answer.data);
    pages = answer.pages;
  }
  return items.reverse();
}

/** What happened to one Linode's power and firewall, in order. */
export async function history(rig: Rig, id: string): Promise<string[]> {
  return (await list(rig, "account/events"))
    .filter(({ entity, action }) => String(entity.id) === id && /boot|shutdown|firewall/.test(action))
    .map(({ action }) => action);
}
