// terraform.tfvars of devops-consultants/terraform-k8s-deploy.
import type { Converter, Files } from "../converter";
import { Scopes } from "../entry";
import { readAnsible } from "../formats/ansible";
import { readTfvars } from "../formats/tfvars";
import { Blank, remarked, type DraftMapping } from "../output";

function login(vars: Scopes): DraftMapping {
  const privateKeyFile = vars.get("private_key_file").operatorPath() ?? "~/.ssh/id_rsa";
  const publicKeyFile = vars.get("public_key_file");
  // Muster finds the public key beside the private one by itself.
  const isBeside = !publicKeyFile.isSet || publicKeyFile.peek() === `${String(privateKeyFile)}.pub`;
  if (isBeside) publicKeyFile.use();
  const wanted = "the one line of the file that public_key_file names";
  return {
    user: remarked("centos", "first boot gives this name to any image's default user"),
    privateKeyFile,
    publicKeys: isBeside ? undefined : [publicKeyFile.blank("Muster takes the key and not its file", wanted)],
  };
}

function convert(files: Files): DraftMapping {
  const vars = new Scopes(files);
  vars.skip("export it in your shell, or use OS_CLOUD", "OS_USERNAME", "OS_TENANT_NAME", "OS_AUTH_URL");
  const consulKeys = ["consul_join_ip", "consul_datacenter", "consul_download_url"];
  vars.skip("the original never installed Consul; kubernetes.consul does, if you want it", ...consulKeys);
  const pool = (count: string, standardCount: number, size: string): DraftMapping => ({
    count: vars.get(count).integer() ?? standardCount,
    size: vars.get(size).text() ?? "m1.large",
  });
  const group = (key: string, what: string): string | Blank =>
    vars.get(key).text() ?? new Blank(`the existing security group for ${what}`);

  return {
    platform: "openstack",
    profile: "kubernetes",
    domain: vars.get("domain_name").text() ?? "example.com",
    image: vars.get("IMAGE_NAME").text() ?? new Blank("the name of a current image, such as Rocky 9"),
    ssh: login(vars),
    openstack: {
      network: vars.get("network_name").text() ?? "OpenShift",
      securityGroups: remarked(
        [group("local_ssh_sec_group", "SSH"), group("local_consul_sec_group", "Consul")],
        "existing groups; the cluster gets its own as well",
      ),
    },
    pools: { master: pool("k8s_masters", 1, "master_type"), node: pool("k8s_nodes", 2, "node_type") },
  };
}

export const kubernetes: Converter = {
  heading: ["Only your SSH group lets you in. To reach Kubernetes' API as well, add firewall.allowFrom."],
  read: (file, text) => (file.endsWith(".json") ? readAnsible(file, text) : readTfvars(file, text)),
  convert,
};
