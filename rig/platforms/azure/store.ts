import { ApiError } from "../../api-server";

/** The envelope that every Azure Resource Manager resource shares. */
export interface Resource<Properties = object> {
  id: string;
  name: string;
  type: string;
  location?: string;
  tags?: Record<string, string>;
  zones?: string[];
  sku?: { name: string; capacity?: number };
  managedBy?: string;
  properties: Properties & { provisioningState?: string };
}

export interface Reference {
  id: string;
}

/** What one type of resource does besides being stored. */
export interface Behaviour<Properties = never> {
  /** Refuses what Azure refuses, and fills in what Azure computes. */
  beforeSave?(resource: Resource<Properties>, previous?: Resource<Properties>): void;
  afterSave?(resource: Resource<Properties>): void;
  afterDelete?(resource: Resource<Properties>): void;
}

export const subscriptionId = "00000000-0000-4000-8000-00000000cafe";

export function groupId(group: string): string {
  return `/subscriptions/${subscriptionId}/resourceGroups/${group}`;
}

export function groupOf(resourceId: string): string {
  return resourceId.split("/").slice(0, 5).join("/");
}

/** The last type in an id, such as "subnets". */
function typeOf(resourceId: string): string {
  return resourceId.split("/").at(-2) ?? "";
}

export function refuse(code: string, message: string, status = 400): never {
  throw new ApiError(status, message, code);
}

/** Resources by id. Like Azure, it ignores the case of an id. */
export class Store {
  private readonly resources = new Map<string, Resource>();
  private readonly behaviours = new Map<string, Behaviour<object>>();

  define<Properties>(type: string, behaviour: Behaviour<Properties>): void {
    this.behaviours.set(type, behaviour as Behaviour<object>);
  }

  find<Properties>(id: string): Resource<Properties> | undefined {
    return this.resources.get(id.toLowerCase()) as Resource<Properties> | undefined;
  }

  get<Properties>(id: string): Resource<Properties> {
    return this.find(id) ?? refuse("ResourceNotFound", `The resource '${id}' was not found.`, 404);
  }

  /** Follows a reference in a request's body, where a missing target is the caller's mistake. */
  follow<Properties>({ id }: Reference): Resource<Properties> {
    return (
      this.find(id) ?? refuse("InvalidResourceReference", `Resource ${id} referenced by the request was not found.`)
    );
  }

  all<Properties>(type?: string): Resource<Properties>[] {
    const resources = [...this.resources.values()] as Resource<Properties>[];
    return resources.filter((resource) => type === undefined || typeOf(resource.id) === type);
  }

  inside(id: string): Resource[] {
    return this.all<object>().filter((resource) => resource.id.toLowerCase().startsWith(`${id.toLowerCase()}/`));
  }

  save<Properties extends object>(id: string, body: Partial<Resource<Properties>>): Resource<Properties> {
    const type = typeOf(id);
    const name = id.slice(id.lastIndexOf("/") + 1);
    if (type !== "resourceGroups") this.get(groupOf(id));
    if (name.length > (type === "resourceGroups" ? 90 : 80)) refuse("InvalidResourceName", `${name} is too long.`);
    checkTags(body.tags ?? {});

    const properties = { ...body.properties, provisioningState: "Succeeded" };
    const resource = { ...body, id, name, type, properties } as Resource<Properties>;
    const behaviour = this.behaviours.get(type);
    behaviour?.beforeSave?.(resource, this.find(id));
    this.resources.set(id.toLowerCase(), resource);
    behaviour?.afterSave?.(resource);
    return resource;
  }

  delete(id: string): void {
    const resource = this.get<object>(id);
    const doomed = [resource, ...this.inside(id)];
    const mention = `"id":"${id.toLowerCase()}"`;
    const user = this.all<object>().find(
      (other) => !doomed.includes(other) && JSON.stringify(other.properties).toLowerCase().includes(mention),
    );
    if (user) refuse("InUseCannotBeDeleted", `${resource.name} is in use by ${user.id} and cannot be deleted.`);
    for (const each of doomed) {
      this.resources.delete(each.id.toLowerCase());
      this.behaviours.get(each.type)?.afterDelete?.(each);
    }
  }
}

function checkTags(tags: Record<string, string>): void {
  if (Object.keys(tags).length > 50) refuse("TooManyTags", "A resource can have at most 50 tags.");
  for (const [name, value] of Object.entries(tags)) {
    if (/[<>%&\\?/]/.test(name)) refuse("InvalidTagNameCharacters", `The tag name '${name}' has reserved characters.`);
    if (name.length > 512 || value.length > 256) refuse("InvalidTag", `The tag '${name}' is too long.`);
  }
}
