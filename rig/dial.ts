import { once } from "node:events";
import { connect } from "node:net";

/** Whether a TCP port takes a connection. `from` is any address that no real host has; without it, the operator's. */
export function accepts(host: string, port: number, from?: string): Promise<boolean> {
  const socket = connect({ host, port, localAddress: from });
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
