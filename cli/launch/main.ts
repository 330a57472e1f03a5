// What cdktf.json starts: main.ts, from its bundle.
import { loadBundle } from "./bundles";

loadBundle("main");
