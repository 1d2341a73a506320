// Who is logged in: `{token, accountId, handle}`, or null. All the tabs of a browser share it.
const KEY = "mag18.session";

export let session = JSON.parse(localStorage.getItem(KEY));

export function setSession(next) {
  localStorage.setItem(KEY, JSON.stringify(next));
  reload();
}

export const isMe = (person) => person?.accountId === session?.accountId;

function reload() {
  session = JSON.parse(localStorage.getItem(KEY));
  dispatchEvent(new Event("sessionchange"));
}

addEventListener("storage", reload);
