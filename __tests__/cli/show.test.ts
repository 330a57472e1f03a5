import { lab } from "../support/clusters";
import { project } from "../support/project";

const file = lab({
  image: "a|b <img>",
  steps: [{ name: "Patch", run: "true", reboot: true }],
  disks: { data: { sizeGiB: 9, mount: "/srv" } },
});
const show = (...args: string[]) => project({ "environments/lab.yaml": file }).muster(["show", "lab", ...args]).stdout;

it("shows hosts, disks, ports, variables and steps", () => {
  const text = show();
  for (const row of [
    /lab-node-1 +node/,
    /data +9 +\/srv +yes/,
    /tcp +22 +203.0.113.0\/24/,
    /ssh_private_key/,
    /Patch, then reboot/,
  ])
    expect(text).toMatch(row);
});

it("draws a diagram in Markdown, and keeps the user's text from becoming markup", () => {
  const text = show("--markdown");
  expect(text).toContain('s0(["203.0.113.0/24"]) -- "tcp 22" --> cluster');
  expect(text).toContain("a\\|b \\<img\\>");
});
