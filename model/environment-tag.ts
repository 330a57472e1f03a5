/** The tag whose value is the environment's name. `muster recover` takes only what carries it. */
export const environmentTag = "muster:environment";
