import { App } from "cdktf";
import { addEnvironments } from "cdktf-muster";

const app = new App();
addEnvironments(app);
app.synth();
