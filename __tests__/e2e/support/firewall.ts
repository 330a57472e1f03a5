import { accepts } from "../../../rig/dial";
import type { FileSettings } from "../../../rig/environment-file";
import { strangerAddress } from "../../../rig/operator";
import { waitFor } from "../../../rig/wait";
import { applyEdit, describeOn, useRig } from "./rig";

const [clients, members, unopened] = [8001, 8002, 8003];
const clientAddress = "198.19.7.7";

/** A platform's rules, as its stand-in holds them, in force on real hosts. */
export function firewallTest(base: FileSettings, title = base.platform) {
  describeOn(base.platform, `the firewall on ${title}`, () => {
    const rules = [
      { ports: [clients], from: ["198.19.7.0/24"], pools: ["web"] },
      { ports: [members], from: ["cluster"] },
    ];
    const pools = { web: { count: 1 }, db: { count: 1 } };
    const rig = useRig("lab", { ...base, profile: "ansible", firewall: { rules }, pools }, { hosts: "real" });
    const host = (id: string) => rig().emitted.host(id);

    async function openPorts(id: string, from?: string) {
      const ports = [22, clients, members, unopened];
      const answers = await Promise.all(ports.map((port) => accepts(host(id).address, port, from)));
      return ports.filter((_, index) => answers[index]);
    }

    beforeAll(async () => {
      await rig().apply();
      for (const { address } of rig().emitted.hosts()) {
        for (const port of [clients, members, unopened]) {
          await rig().hosts.exec(address, `systemd-run python3 -m http.server ${port}`);
          await waitFor(`port ${port}`, () => rig().hosts.exec(address, `ss -Hlt sport = :${port}`));
        }
      }
    });

    it("lets each range reach only its own ports and pools, and a stranger none", async () => {
      expect(await openPorts("web_1")).toEqual([22]);
      expect(await openPorts("web_1", clientAddress)).toEqual([clients]);
      expect(await openPorts("db_1", clientAddress)).toEqual([]);
      expect(await openPorts("web_1", strangerAddress)).toEqual([]);
    });

    it("lets members reach each other on the cluster's ports only", async () => {
      const dial = `curl -so /dev/null ${host("web_1").privateAddress}:$port && echo $port`;
      const script = `for port in ${clients} ${members} ${unopened}; do ${dial}; done; true`;
      expect(await rig().emitted.ssh("db_1", script)).toBe(String(members));
    });

    it("shuts one port and opens another as the rules change", async () => {
      await applyEdit(rig(), ({ firewall }) => (firewall.rules[0].ports = [unopened]));
      expect(await openPorts("web_1", clientAddress)).toEqual([unopened]);
    });
  });
}
