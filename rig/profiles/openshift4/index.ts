// What an openshift4 file takes to exist: DNS, a helper host and the installer's files. And OpenShift itself.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { domainOf } from "../../../profiles/openshift4/nodes";
import { EnvironmentFile, type FileSettings } from "../../environment-file";
import type { ProfileServices, RigContext } from "../../stand-in";
import { Authority } from "./authority";
import { Bind } from "./bind";
import { Guests } from "./guests";
import { startHelper } from "./helper-host";
import { writeInstallDirectory, writeSealingPair } from "./installer";
import { Kubernetes } from "./kubernetes";
import type { World } from "./world";

export interface OpenShiftServices extends ProfileServices {
  readonly world: World;
  readonly installDirectory: string;
}

/** Points the rig's copy of the file away from the user's real files and keys, and at a cluster that is new. */
function isolate({ openshift4 }: FileSettings, installDirectory: string, sealingPair: object): void {
  openshift4.installDirectory = installDirectory;
  if (openshift4.bootstrap === "done") {
    delete openshift4.bootstrap;
    console.log('The stand-in cluster is new, so it is rehearsed without "bootstrap: done".');
  }
  if (openshift4.dns?.kerberos) {
    openshift4.dns = { ...openshift4.dns, kerberos: undefined, tsig: { keyName: "rehearsal" } };
    console.log("The rig has no Kerberos realm, so DNS updates are rehearsed with a TSIG key.");
  }
  if (openshift4.sealedSecrets) Object.assign(openshift4.sealedSecrets, sealingPair);
}

export async function startServices(context: RigContext): Promise<OpenShiftServices> {
  const file = new EnvironmentFile(context.environmentFile);
  const installDirectory = join(context.directory, "install");
  mkdirSync(installDirectory);
  const [certificateFile, keyFile] = [join(installDirectory, "sealing.crt"), join(installDirectory, "sealing.key")];
  await writeSealingPair(certificateFile, keyFile);
  file.amend((settings) => isolate(settings, installDirectory, { certificateFile, keyFile }));
  const cluster = file.cluster();
  const domain = domainOf(cluster);

  startHelper(context, cluster);
  const authority = await Authority.create(context.directory);
  const bind = await Bind.start(context, cluster);
  const kubernetes = await Kubernetes.start(context, authority, domain);
  const world: World = { context, domain, authority, bind, kubernetes, stalled: new Set(), events: [] };
  await writeInstallDirectory(world, installDirectory);
  const guests = new Guests(world);
  return { env: { TF_VAR_dns_key_secret: bind.secret }, guests, world, installDirectory, stop: () => guests.stop() };
}
