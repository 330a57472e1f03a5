import { ContentLibrary } from "@cdktf/provider-vsphere/lib/content-library";
import { ContentLibraryItem } from "@cdktf/provider-vsphere/lib/content-library-item";
import { DataVsphereContentLibrary } from "@cdktf/provider-vsphere/lib/data-vsphere-content-library";
import { DataVsphereContentLibraryItem } from "@cdktf/provider-vsphere/lib/data-vsphere-content-library-item";
import { DataVsphereVirtualMachine } from "@cdktf/provider-vsphere/lib/data-vsphere-virtual-machine";
import { Construct } from "constructs";
import type { Cluster, Host } from "../../model/cluster";
import { vsphereSettings } from "../../model/platforms/vsphere";
import { exactly, storedPath } from "../../model/platforms/vsphere/names";
import { isUuid } from "../../model/values";
import { addressOf, once, pin } from "../elements";
import { interpolate, literal } from "../text";
import type { Inventory } from "./inventory";
import { LocalScripts } from "./local-scripts";

export interface ImagesProps {
  readonly cluster: Cluster;
  readonly inventory: Inventory;
}

/** What a clone takes from its image, as attribute values. */
export interface Image {
  readonly id: string;
  readonly rootGiB: number | string;
  readonly firmware: string;
  readonly guestId?: string | undefined;
  readonly scsiType?: string;
  readonly secureBoot?: string;
}

/** For an image whose own size cannot be read. A disk cannot shrink, and this is above that of the usual images. */
const defaultRootGiB = 40;

export class Images extends Construct {
  private readonly template = once((image, index) => {
    const key = isUuid(image) ? { uuid: image } : { name: literal(exactly(storedPath(image))) };
    const { datacenterId } = this.props.inventory;
    return addressOf(pin(new DataVsphereVirtualMachine(this, `template${index + 1}`, { ...key, datacenterId })));
  });

  private readonly libraryItemId = once((library, libraryIndex) => {
    const id = `library${libraryIndex + 1}`;
    const libraryId = pin(new DataVsphereContentLibrary(this, id, { name: literal(library) })).id;
    return once((image, index) => {
      // The provider demands a type, and finds the item by its name alone.
      const config = { name: literal(image), libraryId, type: "ovf" };
      return pin(new DataVsphereContentLibraryItem(this, `${id}_item${index + 1}`, config)).id;
    });
  });

  private importedOva: ContentLibraryItem | undefined;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ImagesProps,
  ) {
    super(scope, id);
  }

  of(host: Host): Image {
    const { image, rootDisk } = host.settings;
    const { library, guestId, firmware } = vsphereSettings.of(host);
    const unread = { rootGiB: rootDisk.sizeGiB ?? defaultRootGiB, firmware: firmware ?? "efi" };
    if (image === undefined) return { ...unread, id: (this.importedOva ??= this.importOva(host)).id };
    if (library !== undefined) return { ...unread, id: this.libraryItemId(library)(image) };
    if (guestId !== undefined) return { ...unread, id: image, guestId };

    const template = this.template(image);
    const attribute = (name: string): string => interpolate(`${template}.${name}`);
    return {
      id: attribute("id"),
      rootGiB: interpolate(`max(${rootDisk.sizeGiB ?? 1}, ${template}.disks[0].size)`),
      firmware: firmware ?? attribute("firmware"),
      guestId: attribute("guest_id"),
      scsiType: attribute("scsi_type"),
      ...(firmware === "bios" ? {} : { secureBoot: attribute("efi_secure_boot_enabled") }),
    };
  }

  /** Given the URL, the provider would check neither a checksum nor the server's certificate. So it is given a file. */
  private importOva(firstHost: Host): ContentLibraryItem {
    const { cluster, inventory } = this.props;
    const { ova, datastore } = vsphereSettings.of(firstHost);
    const { url = "", sha256 = "" } = ova;
    const file = `.terraform/${sha256}.ova`;
    const download = new LocalScripts(this, "download", "fetch-ova").run("ova_download", [sha256], {
      ova_url: literal(url),
      ova_sha256: sha256,
      ova_file: file,
    });
    const library = pin(
      new ContentLibrary(this, "images", {
        name: cluster.name,
        storageBacking: [inventory.datastoreId(datastore)],
        lifecycle: { ignoreChanges: ["storage_backing"] },
      }),
    );
    const name = `${cluster.name}-${sha256.slice(0, 12)}`;
    return pin(
      new ContentLibraryItem(this, "ova", { name, libraryId: library.id, fileUrl: file, dependsOn: [download] }),
    );
  }
}
