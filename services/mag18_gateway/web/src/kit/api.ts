// The SDK's client, acting for whoever is logged in. It signs their commands.
import { createClient } from "mag18-client";
import { keyOf } from "./keys";
import { isOutOfReach } from "./notices";
import { keepReceipt } from "./receipts";
import { endSession, session } from "./session";

export const api = createClient(location.origin, {
  token: {
    token: () => session.peek()?.token,
    renew: (refused) => refused === session.peek()?.token && endSession(),
  },
  key: keyOf,
  waitForServer: true,
  heartbeatSeconds: 4, // A page with only a quiet stream learns by this that an outage is over.
  receipts: { keep: keepReceipt },
  onOutage(isOut) {
    isOutOfReach.value = isOut;
  },
});

export async function logOut(): Promise<void> {
  await api.revokeToken();
  endSession();
}
