// The calls by which a page puts the browser's own windows in front of the user: printing, permissions and popups.
import { externalLink, ownWindow, PROBE } from "../shared/probe.ts";
import { note } from "./events.ts";
import { listenTo, wrap } from "./wrap.ts";

/** Of the navigator's parts and the window's: the method that asks, and the permission that it asks for. */
const ASKING: [owner: string, method: string, permission: string][] = [
  ["Geolocation.prototype", "getCurrentPosition", "geolocation"],
  ["Geolocation.prototype", "watchPosition", "geolocation"],
  ["Notification", "requestPermission", "notifications"],
  ["PushManager.prototype", "subscribe", "notifications"],
  ["MediaDevices.prototype", "getDisplayMedia", "display-capture"],
  ["webkitSpeechRecognition.prototype", "start", "microphone"],
  ["Navigator.prototype", "requestMIDIAccess", "midi"],
  ["Document.prototype", "requestStorageAccess", "storage-access"],
  ["IdleDetector", "requestPermission", "idle-detection"],
  ["window", "getScreenDetails", "window-management"],
  ["window", "queryLocalFonts", "local-fonts"],
  ["USB.prototype", "requestDevice", "usb"],
  ["HID.prototype", "requestDevice", "hid"],
  ["Bluetooth.prototype", "requestDevice", "bluetooth"],
  ["Serial.prototype", "requestPort", "serial"],
];

type Options = { video?: unknown; audio?: unknown; publicKey?: unknown; mediation?: string } | undefined;

export function notePermissions(): void {
  const observe = (path: string, method: string, wanted: (options: Options) => unknown[]): void => {
    const owner = path
      .split(".")
      .reduce<object | undefined>((outer, name) => outer && Reflect.get(outer, name), window);
    // Most exist only in a secure context.
    if (!owner || typeof Reflect.get(owner, method) !== "function") return;
    wrap(owner, method, (call, parameters) => {
      for (const permission of wanted(parameters[0] as Options)) if (permission) note("permission", String(permission));
      return call(parameters);
    });
  };
  for (const [owner, method, permission] of ASKING) observe(owner, method, () => [permission]);
  observe("MediaDevices.prototype", "getUserMedia", (asked) => [
    asked?.video && "camera",
    asked?.audio && "microphone",
  ]);
  for (const method of ["get", "create"]) {
    observe("CredentialsContainer.prototype", method, (asked) => [
      asked?.publicKey && asked.mediation !== "conditional" && "passkey",
    ]);
  }
}

/** The print dialog stops the page until a person closes it. The page sees one that is cancelled at once. */
export function skipPrinting(view: Window = window): void {
  const skip = (): boolean => {
    note("print");
    return ["beforeprint", "afterprint"].every((type) => view.dispatchEvent(new Event(type)));
  };
  wrap(view, "print", () => void skip());
  wrap((view as typeof window).Document.prototype, "execCommand", (call, parameters) =>
    String(parameters[0]).toLowerCase() === "print" ? skip() : call(parameters),
  );
}

export function watchDestinations(): void {
  const { navigation } = window as { navigation?: Navigation };
  if (!navigation) return;
  listenTo(navigation, "navigate", (event) => {
    const { destination, downloadRequest } = event as NavigateEvent;
    const link = externalLink(destination.url);
    if (event.defaultPrevented) return;
    if (link) {
      event.preventDefault();
      note("external_link", link);
    } else if (downloadRequest !== null) note("download", downloadRequest);
  });
}

function isOpenedByWorker(address: string, features: string): boolean {
  const detail = JSON.stringify([address, /noreferrer/i.test(features)]);
  return !dispatchEvent(new CustomEvent(PROBE.newTab, { detail, cancelable: true }));
}

/** `isBehind` says that the window does not have the focus. */
export function watchPopups(isBehind: boolean): void {
  // The page script sees no click on a link that is not in the document.
  wrap(HTMLElement.prototype, "click", (call, parameters, link) => {
    const isLoose = link instanceof HTMLAnchorElement && !link.isConnected && !link.hasAttribute("download");
    const isUntied = isLoose && link.target === "_blank" && !link.relList.contains("opener");
    return isUntied && isOpenedByWorker(link.href, link.rel) ? undefined : call(parameters);
  });
  wrap(window, "open", (call, [url = "", target, given]) => {
    const address =
      url && URL.canParse(String(url), document.baseURI) ? new URL(String(url), document.baseURI).href : "";
    const link = externalLink(address);
    if (link) {
      note("external_link", link);
      return null;
    }
    const features = String(given ?? "");
    const hasOpener = !/no(opener|referrer)(?!\s*=\s*(0|no|false))/i.test(features);
    const isNew = !/^_(self|parent|top)$/i.test(String(target));
    if (isNew && !hasOpener && isOpenedByWorker(address, features)) return null;
    const popup = call([url, target, isBehind ? ownWindow(features) : features]) as Window | null;
    if (!popup && hasOpener) note("blocked_popup", address);
    try {
      if (popup && isNew) skipPrinting(popup);
    } catch {
      // It is another origin's window, which was open already.
    }
    return popup;
  });
}
