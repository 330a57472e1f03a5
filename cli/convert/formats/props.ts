import { PropertiesFile } from "../../../profiles/muchos/properties";
import { Computed, Entry, faultAt } from "../entry";
import { withReferences, type Syntax } from "./references";

const interpolation: Syntax = {
  pattern: /%\(([^()%]+)\)s|%%?/g,
  other: (match) => (match === "%%" ? "%" : new Computed("a % that is neither %% nor %(name)s")),
  find: (name, { parent }) =>
    [parent, parent?.parent?.get("DEFAULT")].map((section) => section?.get(name)).find((entry) => entry?.isSet),
};

function decoded(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

/** muchos.props, as a mapping from each section to its keys. */
export function readProps(file: string, text: string): Entry {
  const sections = new Map<string, Map<string, Entry>>();
  for (const { section, key, value, line } of new PropertiesFile(file, Buffer.from(text)).list()) {
    const [name, place] = [decoded(key), { file, line }];
    const entries = sections.get(section) ?? new Map<string, Entry>();
    const first = entries.get(name);
    if (first) throw faultAt(place, `this key is already set on line ${first.place.line}. Keep one of the two.`);
    sections.set(section, entries.set(name, new Entry(name, place, withReferences(decoded(value), interpolation))));
  }
  const place = { file, line: 1 };
  return new Entry(
    "",
    place,
    new Map([...sections].map(([name, entries]) => [name, new Entry(decoded(name), place, entries)])),
  );
}
