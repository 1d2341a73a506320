// Each of these also claims to be those after it.
const BROWSERS = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  CriOS: "Chrome",
  Chrome: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = { iPhone: "iPhone", iPad: "iPad", Android: "Android", Windows: "Windows", Mac: "Mac", Linux: "Linux" };

const claimed = (names: object) => Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1];

/** Such as "Firefox on Linux", for the account's lists of devices and tokens. */
export const deviceName = () => `${claimed(BROWSERS) ?? "A browser"} on ${claimed(SYSTEMS) ?? "some device"}`;
