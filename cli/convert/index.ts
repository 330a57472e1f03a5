import { tooDeep, Unreadable } from "../../model/document";
import { load, type Source } from "../../model/load";
import { didYouMean, UserError, type Fault } from "../../model/report";
import { unfilled } from "../../model/values";
import { catalog } from "../../profiles";
import type { Converter } from "./converter";
import { faultAt, type Entry } from "./entry";
import { kubernetes } from "./kinds/kubernetes";
import { muchos } from "./kinds/muchos";
import { nomad } from "./kinds/nomad";
import { openshift3 } from "./kinds/openshift3";
import { openshift4 } from "./kinds/openshift4";
import { render } from "./output";

const converters = new Map(Object.entries({ nomad, openshift3, muchos, kubernetes, openshift4 }));

type Input = Pick<Source, "file" | "text">;

export interface Conversion {
  /** The environment file. */
  readonly text: string;
  /** Each key that was not carried over, with its place and the reason. */
  readonly leftBehind: readonly string[];
  /** What `muster check` will say of the new file, the values to fill in among it. */
  readonly faults: readonly Fault[];
}

async function read(converter: Converter, { file, text }: Input): Promise<Entry> {
  try {
    // Editors differ in how they end lines, and in whether they end the last one.
    const content = text().replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
    if (content.includes("\0")) throw new Unreadable("the file is not UTF-8 text. Save it as UTF-8.");
    return await converter.read(file, content);
  } catch (error) {
    if (error instanceof Unreadable) throw faultAt({ file, ...error.position }, error.message);
    // The parsers of shell and HCL run out of stack on some kinds of nesting.
    if ((error as Error).name === "RangeError") throw faultAt({ file, line: 1 }, tooDeep);
    throw error;
  }
}

export async function convert(kind: string, inputs: readonly Input[]): Promise<Conversion> {
  const converter = converters.get(kind);
  if (!converter) throw new UserError(`There is no converter "${kind}". ${didYouMean(kind, [...converters.keys()])}`);
  const files: Entry[] = [];
  for (const input of inputs) files.push(await read(converter, input));
  const [strongest, ...others] = files.toReversed();
  if (!strongest) throw new UserError("Name a file to convert.");

  const draft = converter.convert([strongest, ...others]);
  // A file of defaults alone would look like a success.
  if (!files.some((file) => file.wasRead)) {
    throw strongest.fault(`the file holds no setting that the ${kind} converter knows. Check the kind and the file.`);
  }
  const text = render(draft, [
    "yaml-language-server: $schema=../environment.schema.json",
    `Made by "muster convert ${kind}". Replace each ${unfilled}, then run "muster check".`,
    ...converter.heading,
  ]);
  const { faults } = load({ name: "new", file: "(output)", text: () => text }, catalog, {});
  return { text, faults, leftBehind: files.flatMap((file) => file.leftBehind()) };
}
