import { ApiError } from "../../api-server";

export interface Stored {
  readonly id: string;
  name?: string;
  /** The cloud's operator or an earlier tool made it, so a destroy rightly leaves it. */
  readonly preexisting?: boolean;
}

/** All resources of one kind. */
export class Collection<Item extends Stored> {
  private readonly items = new Map<string, Item>();

  constructor(readonly kind: string) {}

  all(): Item[] {
    return [...this.items.values()];
  }

  add(item: Item): Item {
    this.items.set(item.id, item);
    return item;
  }

  find(id: string): Item | undefined {
    return this.items.get(id);
  }

  /** A resource named in the path is a 404 when missing; Nova and Cinder answer 400 for one named in the body. */
  get(id: string, statusWhenMissing = 404): Item {
    const item = this.find(id);
    if (!item) throw new ApiError(statusWhenMissing, `${this.kind} ${id} could not be found.`);
    return item;
  }

  delete(id: string): void {
    this.items.delete(this.get(id).id);
  }

  named(name: string): Item | undefined {
    return this.all().find((item) => item.name === name);
  }

  /** Each query parameter must equal the field of that name, as in the list calls of Neutron, Cinder and Glance. */
  matching(query: URLSearchParams, notFilters: readonly string[] = []): Item[] {
    const filters = [...query].filter(([field]) => !notFilters.includes(field));
    return this.all().filter((item) => filters.every(([field, value]) => String(item[field as keyof Item]) === value));
  }

  leftovers(): string[] {
    return this.all()
      .filter((item) => !item.preexisting)
      .map((item) => `${this.kind} ${item.name || item.id}`);
  }
}
