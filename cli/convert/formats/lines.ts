import { LineCounter } from "yaml";

/** From an offset in the text to its line number. */
export function lineFinder(text: string): (offset: number) => number {
  const counter = new LineCounter();
  for (const { index } of text.matchAll(/(?<=^|\n)/g)) counter.addNewLine(index);
  return (offset) => counter.linePos(offset).line;
}
