// What a user's cloudInit may not do: take away the login, its sudo, its keys or the host key.
import { usersOf } from "./cloud-config";
import { isAsAdopted, type Cluster, type Host } from "./cluster";
import { isLayer, valueAt, type Layer } from "./layers";
import type { Report } from "./report";

type Fail = (key: string, message: string) => void;

/** cloud-init takes a hyphen and an underscore alike in the names of modules and of a user's options. */
function canonical(name: unknown): string {
  return String(name).replaceAll("-", "_");
}

/** Whether an option of a user's, with this value, keeps readiness from logging in and running sudo. */
function locksOut(option: string, value: unknown, login: string): boolean {
  if (option === "sudo") return login !== "root" && !/NOPASSWD:\s*ALL/.test(String(value));
  if (option === "shell") return /\/(?:nologin|false)$/.test(String(value));
  return ["inactive", "no_create_home", "system", "ssh_redirect_user"].includes(option) && value === true;
}

function checkLogin(config: Layer, login: string, fail: Fail): void {
  const name = isLayer(config.user) ? config.user.name : config.user;
  if (login !== "root" && (name ?? login) !== login) {
    fail(
      "user",
      `would rename the login, so that ${login} could not log in. Set ssh.user, or list another user under users.`,
    );
  }
  if (login === "root" && config.disable_root === true) {
    fail("disable_root", "would lock out root, which is the login. Remove this, or set ssh.user.");
  }
  // An entry with no name describes the default user, which is the login unless that is root.
  const names = login === "root" ? [login] : [login, "default"];
  const entries = {
    user: [config.user],
    users: usersOf(config.users),
    system_info: [valueAt(config, ["system_info", "default_user"])],
  };
  for (const [key, users] of Object.entries(entries)) {
    const own = users
      .filter(isLayer)
      .filter((user) => names.includes(String((key !== "system_info" && user.name) || "default")));
    for (const [option, value] of own.flatMap((user) => Object.entries(user))) {
      if (!locksOut(canonical(option), value, login)) continue;
      fail(key, `its ${option} would leave ${login} without a login or without passwordless sudo. Remove that option.`);
    }
  }
}

/** sshd asks for a new password before it runs any command, even after a login by key. */
function checkPassword({ password, chpasswd }: Layer, login: string, fail: Fail): void {
  const listed = [valueAt(chpasswd, ["users"]), valueAt(chpasswd, ["list"])].flat().filter(Boolean);
  const names = listed.flatMap((entry) => (isLayer(entry) ? [entry.name] : String(entry).split(/:.*\n?/)));
  const isSet = listed.length > 0 ? names.includes(login) : Boolean(password) && login !== "root";
  if (!isSet || valueAt(chpasswd, ["expire"]) === false) return;
  const fault = `cloud-init would mark the password of ${login} expired, which stops every command over SSH.`;
  fail(listed.length > 0 ? "chpasswd" : "password", `${fault} Add "expire: false" under chpasswd.`);
}

function checkHostKeys({ ssh_keys: keys }: Layer, fail: Fail): void {
  // Terraform asks a host for a certificate before any plain key.
  const rival = Object.keys(isLayer(keys) ? keys : {}).find((name) => /^ecdsa_|_certificate$/.test(name));
  if (rival === undefined) return;
  const fault = `the ECDSA host key is Muster's, and with ${rival} the host could not be verified by it.`;
  fail("ssh_keys", `${fault} Remove that, or set ssh.makeHostKey: false.`);
}

function checkKeys(config: Layer, login: string, fail: Fail): void {
  if (Array.isArray(config.cloud_init_modules)) {
    const modules = config.cloud_init_modules.map((entry) => canonical([entry].flat()[0]));
    const lost = ["users_groups", "ssh"].filter((name) => !modules.includes(name));
    if (lost.length > 0)
      fail("cloud_init_modules", `replaces the image's list, and the login needs ${lost.join(" and ")}. Add it.`);
  }
  // Only a deferred file is written after the keys are.
  const keyFile = `${login === "root" ? "" : "/home"}/${login}/.ssh/authorized_keys`;
  const files = [config.write_files].flat().filter(isLayer);
  if (files.some(({ path, defer, append }) => path === keyFile && defer === true && append !== true)) {
    fail("write_files", `would overwrite ${keyFile}. List the keys in ssh.publicKeys.`);
  }
}

/** These take Ignition's data and have no cloud-init. Nothing but the name tells before the machine has booted. */
const ignitionImage = /(?<![a-z])(?:rhcos|fcos|scos|coreos|flatcar)(?![a-z])/i;

/** `setting` is the one that names the image. */
export function checkTakesCloudInit({ profile }: Cluster, host: Host, setting: string, report: Report): void {
  const image = String(valueAt(host.settings, setting.split(".")) ?? "");
  if (profile.bringsOwnKeys || isAsAdopted(host) || !ignitionImage.test(image)) return;
  const fault = `the image is configured by Ignition, and the ${profile.name} profile needs cloud-init to make the login.`;
  report.error(host, setting, `${fault} Choose an image with cloud-init. If this is one, give its id or rename it.`);
}

export function checkCloudConfig(cluster: Cluster, host: Host, report: Report): void {
  if (cluster.profile.bringsOwnKeys) return;
  const { cloudInit, ssh } = host.settings;
  const fail: Fail = (key, message) => report.error(host, `cloudInit.${key}`, message);
  checkLogin(cloudInit, ssh.user, fail);
  checkPassword(cloudInit, ssh.user, fail);
  checkKeys(cloudInit, ssh.user, fail);
  if (ssh.makeHostKey) checkHostKeys(cloudInit, fail);
  checkTakesCloudInit(cluster, host, "image", report);
}
