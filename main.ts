import { App } from "cdktf";
import { addEnvironments } from "./stacks/environments";

const app = new App();
addEnvironments(app);
app.synth();
