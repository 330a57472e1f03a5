import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";

/** Sends one command to QEMU's machine protocol (QMP), and waits for its answer. */
export async function sendCommand(socketPath: string, execute: string, args: object): Promise<void> {
  const socket = connect(socketPath);
  await once(socket, "connect");
  socket.write(JSON.stringify({ execute: "qmp_capabilities" }) + JSON.stringify({ execute, arguments: args, id: 1 }));
  try {
    for await (const line of createInterface(socket)) {
      const { id, error } = JSON.parse(line) as { id?: number; error?: { desc: string } };
      if (error) throw new Error(`QEMU refused ${execute}: ${error.desc}`);
      if (id === 1) return;
    }
    throw new Error(`QEMU stopped before it answered ${execute}.`);
  } finally {
    socket.destroy();
  }
}
