// Generated from the app's crate. To refresh: UPDATE=1 cargo test -p tabrein-app

export type Agent = { name: string,
/**
 * The tabs whose lease it holds.
 */
tabs: Array<string>, };

export type Browser = { id: string, name: string, host_version: string, extension_version: string, round_trip_ms: number | null, busy: boolean, agents: Array<Agent>, };

export type Check = { name: string, ok: boolean, detail: string, fix: string | null, fixable: boolean, };

export type Client = { id: string, name: string, found: boolean, connected: boolean, files: Array<string>, problem: string | null, };

export type Details = { checks: Array<Check>, clients: Array<Client>,
/**
 * The browsers that the app can start.
 */
programs: Array<string>, extension_folder: string, };

export type Installed = { browsers: Array<string>,
/**
 * Browsers that refused, or that are out of reach.
 */
warnings: Array<string>, };

export type Notes = {
/**
 * The wizard has installed, and no extension has connected since.
 */
awaiting_extension: boolean, no_tray: boolean,
/**
 * The keys that pause, if the system gave them to the app.
 */
shortcut: string | null,
/**
 * A failure that had no place to show, such as that of a menu item.
 */
failure: string | null, };

export type Snapshot = { version: string, state: State,
/**
 * The state in words.
 */
headline: string, installed: boolean, switches: Record<Switch, boolean>, patterns: Array<string>,
/**
 * Why the settings file cannot be read, in which case Tabrein acts as paused.
 */
settings_problem: string | null, browsers: Array<Browser>, starts_at_login: boolean, notes: Notes,
/**
 * Gathered only while the window is open.
 */
details: Details | null, };

export type State = "disconnected" | "ready" | "working" | "paused" | "waiting";

export type Switch = "paused" | "writes" | "redaction.urls" | "redaction.allow_full_urls" | "redaction.secrets" | "redaction.cards" | "redaction.hidden_text" | "redaction.screenshots" | "redaction.emails" | "redaction.field_values";

export type TestCall = {
/**
 * What `list_tabs` answered.
 */
reply: string, milliseconds: number, };

export type Commands = {
  refresh: { args: { }; result: null };
  dismiss_failure: { args: { }; result: null };
  quit: { args: { }; result: null };
  set_switch: { args: { key: Switch; on: boolean; }; result: null };
  set_start_at_login: { args: { on: boolean; }; result: null };
  add_pattern: { args: { pattern: string; }; result: null };
  remove_pattern: { args: { pattern: string; }; result: null };
  preview: { args: { text: string; }; result: string };
  install: { args: { }; result: Installed };
  uninstall: { args: { purge: boolean; }; result: null };
  open_browser: { args: { name: string; }; result: null };
  repair: { args: { }; result: null };
  snippet: { args: { client: string | null; }; result: string };
  set_connected: { args: { client: string; connected: boolean; }; result: null };
  run_test_call: { args: { }; result: TestCall };
  copy: { args: { text: string; }; result: null };
  copy_diagnostics: { args: { }; result: null };
};
