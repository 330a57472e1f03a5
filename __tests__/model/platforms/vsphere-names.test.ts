import { exactly, storedNetwork } from "../../../model/platforms/vsphere/names";

it.each([
  ["VM Network", "VM Network"],
  ["10.0.0.0/24", "10.0.0.0%2f24"],
  ["10.0.0.0%2f24", "10.0.0.0%2f24"],
  ["50% [dmz]*", "50%25 \\[dmz\\]\\*"],
  ["./teams/lab", "./teams/lab"],
  ["/dc1/network/lab", "/dc1/network/lab"],
])("looks the port group %s up as %s", (written, sought) => {
  expect(exactly(storedNetwork(written))).toBe(sought);
});
