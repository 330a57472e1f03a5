import { example, synth } from "../support/clusters";
import { publicKeyLines } from "../support/keys";

const oak = (...edits: object[]) => synth(example("vsphere-openshift", ...edits));

/** Everything that Terraform finishes before it starts this resource. */
function ancestors(json: any, address: string, found = new Set<string>()): Set<string> {
  const [type, name] = address.split(".");
  const text = JSON.stringify({ ...json.resource[type!][name!], "//": undefined });
  for (const other of text.match(/\b(?:null_resource|vsphere_virtual_machine|dns_\w+_record\w*)\.\w+/g) ?? []) {
    if (!found.has(other)) ancestors(json, other, found.add(other));
  }
  return found;
}

describe("the openshift4 resources", () => {
  const json = oak();

  it("come in order", () => {
    const order = [
      ...["null_resource.check_phase", "dns_ptr_record.worker_2_ptr", "null_resource.configure_balancer"],
      ...["null_resource.offer_ignition", "null_resource.check_dns", "vsphere_virtual_machine.master_3"],
      ...["null_resource.await_boot", "vsphere_virtual_machine.worker_1", "null_resource.join_nodes"],
      ...["null_resource.install_sealed_secrets", "null_resource.await_operators"],
    ];
    order.slice(1).forEach((address, index) => expect([...ancestors(json, address)]).toContain(order[index]));
    expect([...ancestors(json, "null_resource.join_nodes")]).toContain("null_resource.end_bootstrap");
  });

  it("keep secrets out of the provisioners whose output the user needs", () => {
    const secrets = Object.keys(json.variable).filter((name) => json.variable[name].sensitive);
    const scripts = Object.values<any>(json.resource.null_resource).map((step) =>
      JSON.stringify(step.provisioner.at(-1)),
    );
    expect(scripts.join()).toContain("remote-exec");
    expect(secrets.filter((name) => scripts.join().includes(`var.${name}`))).toEqual([]);
    expect(secrets).toContain("openshift_kubeconfig");
  });

  it("ask a remote worker for no file and no program", () => {
    const remote = oak({
      backend: { type: "cloud", organization: "acme" },
      ssh: { bastion: { host: "jump.example.com", hostKey: publicKeyLines.ecdsa } },
    });
    expect(JSON.stringify(remote)).not.toMatch(/pathexpand|local-exec/);
    expect(remote.resource.null_resource.join_nodes.connection.bastion_host).toBe("jump.example.com");
  });

  it("put records in the zones that the file names, signed with Kerberos", () => {
    const file = example("vsphere-openshift");
    const kerberos = { realm: "EXAMPLE.COM", user: "muster" };
    file.openshift4.dns = {
      server: "idm.example.com",
      zone: "example.com",
      reverseZones: ["192.in-addr.arpa", "0.192.in-addr.arpa"],
      kerberos,
    };
    const { resource, provider } = synth(file);
    expect(resource.dns_a_record_set.apps_a).toMatchObject({ zone: "example.com.", name: "*.apps.oak" });
    expect(resource.dns_ptr_record.master_1_ptr).toMatchObject({ zone: "0.192.in-addr.arpa.", name: "21.2" });
    expect(provider.dns[0].update[0].gssapi[0]).toMatchObject({ realm: "EXAMPLE.COM", username: "muster" });
  });

  it("need no dns provider for another DNS system", () => {
    const file = example("vsphere-openshift");
    delete file.openshift4.dns;
    expect(Object.keys(synth(file).terraform.required_providers)).not.toContain("dns");
  });
});
