import { lab, synth } from "../support/clusters";

it("prints the files of a small cluster, and keeps a large one's out of the plan's way", () => {
  const isHidden = (count: number) => synth(lab({ pools: { node: { count } } })).output.files.sensitive;
  expect([100, 101].map(isHidden)).toEqual([undefined, true]);
});
