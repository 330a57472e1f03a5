// A stack of your own: one resource beside a cluster, and one of Muster's overridden.
import { File } from "@cdktf/provider-local/lib/file";
import { App } from "cdktf";
import { ClusterStack, defineCluster } from "cdktf-muster";

const cluster = defineCluster("lab", {
  platform: "openstack",
  profile: "ansible",
  image: "Rocky 9",
  size: "m1.small",
  ssh: { user: "rocky", allowFrom: ["203.0.113.0/24"] },
  openstack: { network: "tenant-net" },
  pools: { web: { count: 2 } },
});

const app = new App();
const stack = new ClusterStack(app, cluster);
const web = stack.resources.machine("web", 1);

// Any provider's resource can stand here. This one waits until the host is ready.
const ready = stack.resources.readiness?.resources.get(web.host.id);
new File(stack, "web_url", {
  filename: "web-url.txt",
  content: `http://${web.privateAddress}/`,
  dependsOn: ready && [ready],
});

web.resource.addOverride("stop_before_destroy", true);

app.synth();
