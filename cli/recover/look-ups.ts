import type { Values } from "./finder";
import type { ScratchStack } from "./scratch-stack";

interface Question {
  readonly type: string;
  readonly name: string;
  readonly args: Values;
}

/** Terraform reads every text in a JSON configuration as a template. */
export function escaped<Json>(json: Json): Json {
  return JSON.parse(JSON.stringify(json).replace(/([$%])\{/g, "$1$1{")) as Json;
}

/** Answers each question once, and all that are asked together in one go, since every run of Terraform takes seconds. */
function batched<Answer>(
  answerAll: (questions: readonly Question[]) => Map<string | undefined, Answer>,
): (type: string, args: Values) => Promise<Answer | undefined> {
  const answers = new Map<string, Promise<Answer | undefined>>();
  let waiting: Question[] = [];
  let batch: Promise<Map<string | undefined, Answer>> | undefined;
  return (type, args) => {
    const key = JSON.stringify([type, args]);
    if (!answers.has(key)) {
      const name = `question_${answers.size}`;
      waiting.push({ type, name, args });
      batch ??= new Promise((resolve) => setImmediate(resolve)).then(() => {
        const questions = waiting;
        [waiting, batch] = [[], undefined];
        return answerAll(questions);
      });
      answers.set(
        key,
        batch.then((all) => all.get(`${type}.${name}`)),
      );
    }
    return answers.get(key) as Promise<Answer | undefined>;
  };
}

/** Asks the cloud through its Terraform provider, so that no cloud's SDK is needed and the same credentials serve. */
export class LookUps {
  readonly read = batched((questions) => {
    this.configure("data", questions);
    return new Map(
      this.stack.plan(this.notFound).existing.map(({ type, name, values }) => [`${type}.${name}`, values]),
    );
  });

  readonly refusalOf = batched((questions) => {
    this.configure("resource", questions);
    try {
      const refusals = this.stack.run("apply", /already exists/, "-auto-approve");
      return new Map(refusals.map(({ address, text }) => [address, text]));
    } finally {
      this.stack.run("destroy", undefined, "-auto-approve");
    }
  });

  constructor(
    private readonly stack: ScratchStack,
    /** The blocks that configure the provider. */
    private readonly base: object,
    private readonly notFound: RegExp,
  ) {}

  private configure(block: "data" | "resource", questions: readonly Question[]): void {
    const blocks = questions.map(({ type, name, args }) => ({ [type]: { [name]: escaped(args) } }));
    this.stack.write("main.tf.json", { ...this.base, [block]: blocks });
  }
}
