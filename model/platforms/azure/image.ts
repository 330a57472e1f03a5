export interface MarketplaceImage {
  readonly publisher: string;
  readonly offer: string;
  readonly sku: string;
  readonly version: string;
}

export interface Image {
  /** Exactly one of these is set. */
  readonly reference?: MarketplaceImage;
  readonly id?: string;
}

export interface Plan {
  readonly name: string;
  readonly product: string;
  readonly publisher: string;
}

const idPattern = /^\/(?:subscriptions|communityGalleries|sharedGalleries)\/[\w()./-]+$/i;

function marketplace(publisher = "", offer = "", sku = "", version = ""): Image | undefined {
  const reference = { publisher, offer, sku, version };
  return Object.values(reference).every((part) => /^[\w.-]+$/.test(part)) ? { reference } : undefined;
}

/** Reads `offer|publisher|sku|version|id|`, Azure's own `publisher:offer:sku:version`, or an id. */
export function parseImage(image: string): Image | undefined {
  if (idPattern.test(image)) return { id: image };
  const urn = image.split(":");
  if (urn.length === 4) return marketplace(...urn);
  const [offer, publisher, sku, version, id, ...surplus] = image.split("|");
  if (surplus.some((part) => part !== "")) return undefined;
  if (id) return idPattern.test(id) ? { id } : undefined;
  return marketplace(publisher, offer, sku, version);
}

export function parsePlan(plan = ""): Plan | undefined {
  const [name, product = "", publisher = ""] = plan.split("|");
  return name ? { name, product, publisher } : undefined;
}
