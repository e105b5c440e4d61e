// Generated from the app's crate. To refresh: UPDATE=1 cargo test -p tabrein-app

export type ActivityRow = { micros: number, agent: string, tool: string, site: string, outcome: string, };

export type Agent = { name: string,
/**
 * The tabs whose lease it holds.
 */
tabs: Array<string>, };

export type Browser = { id: string, name: string, host_version: string, extension_version: string, round_trip_ms: number | null, busy: boolean, agents: Array<Agent>, };

export type Check = { name: string, ok: boolean, detail: string, fix: string | null, fixable: boolean, };

export type Choice = { verdict: Verdict,
/**
 * Such as "Allow for now".
 */
label: string,
/**
 * A sentence on what it grants, and for how long.
 */
meaning: string, };

export type ChoiceKey = "sites.mode" | "approvals" | "input";

export type Client = { id: string, name: string, found: boolean, connected: boolean, files: Array<string>, problem: string | null, };

export type Details = { checks: Array<Check>, clients: Array<Client>,
/**
 * The browsers that the app can start.
 */
programs: Array<string>, extension_folder: string, narrow_build: boolean, store: StoreContents, };

export type GrantRow = {
/**
 * What `revoke` takes.
 */
key: string, agent: string, site: string,
/**
 * Such as "read pages".
 */
may: string,
/**
 * Such as "until you revoke it".
 */
duration: string,
/**
 * It ends by itself.
 */
for_now: boolean, };

export type Installed = { browsers: Array<string>,
/**
 * Browsers that refused, or that are out of reach.
 */
warnings: Array<string>, };

export type Limit = "limits.calls_per_second" | "limits.reply_tokens";

export type List = "sites.read" | "sites.write" | "sites.blocked" | "sites.passwords" | "guards.ask_before" | "guards.exempt_sites" | "protected" | "tools" | "files.upload_roots" | "files.download_roots";

export type Listing<T> = { items: Array<T>, problem: string | null, };

export type OptIn = { name: string, risk: string, };

export type Quote = { label: string,
/**
 * It may be long, and have many lines.
 */
text: string, };

export type Rules = { mode: "all" | "ask" | "listed" | "shared", approvals: "auto" | "plan" | "manual", input: "trusted" | "dom", lists: Record<List, Array<string>>, limits: Record<Limit, number>,
/**
 * What the window offers for `protected`, which may hold other names too.
 */
protectable: Array<string>, opt_in: Array<OptIn>, };

export type RuntimeFlags = {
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
failure: string | null,
/**
 * How often the menu has asked for the requests. The window turns to them when this changes.
 */
requests_menu_clicks: number, };

export type SecretRow = { name: string, sites: Array<string>, };

export type Snapshot = { version: string, state: State,
/**
 * The state in words.
 */
headline: string, installed: boolean, switches: Record<Switch, boolean>, rules: Rules,
/**
 * Approvals and questions that wait for the user, the oldest first.
 */
requests: Listing<UserRequest>, patterns: Array<string>,
/**
 * Why the settings file cannot be read, in which case Tabrein acts as paused.
 */
settings_problem: string | null, browsers: Array<Browser>, starts_at_login: boolean, flags: RuntimeFlags,
/**
 * Gathered only while the window is open.
 */
details: Details | null, };

export type State = "disconnected" | "ready" | "working" | "paused" | "waiting";

export type StoreContents = { grants: Listing<GrantRow>, secrets: Listing<SecretRow>,
/**
 * The newest first.
 */
activity: Listing<ActivityRow>, };

export type Switch = "paused" | "writes" | "browse_without_writes" | "guards.cross_site" | "elicitation" | "redaction.urls" | "redaction.allow_full_urls" | "redaction.secrets" | "redaction.cards" | "redaction.hidden_text" | "redaction.screenshots" | "redaction.emails" | "redaction.field_values" | "browser.fallback";

export type TestCall = {
/**
 * What `list_tabs` answered.
 */
reply: string, milliseconds: number, };

export type UserRequest = { id: string, agent: string,
/**
 * Several are joined by commas. A question about no tab has none.
 */
site: string,
/**
 * `ask_user` for a question, which takes an answer in words.
 */
tool: string,
/**
 * What the agent wants to do, such as `click the button "Pay"`, or its question. What stands in quotation marks is
 * the page's or the agent's. It may have many lines.
 */
summary: string,
/**
 * Whether "always" is among the choices.
 */
can_always: boolean,
/**
 * Why the user is asked, in Tabrein's own words.
 */
reasons: Array<string>,
/**
 * What the page shows of the matter. All of it is the page's own words, which may be untrue.
 */
page: Array<Quote>,
/**
 * The buttons, in the order in which they stand.
 */
choices: Array<Choice>,
/**
 * A small redacted JPEG, in base64, with the control marked.
 */
picture: string | null,
/**
 * The tab that Show tab leads to.
 */
tab: number | null, };

export type Verdict = "once" | "always" | "deny";

export type Commands = {
  refresh: { args: { }; result: null };
  dismiss_failure: { args: { }; result: null };
  quit: { args: { }; result: null };
  set_switch: { args: { key: Switch; on: boolean; }; result: null };
  set_start_at_login: { args: { on: boolean; }; result: null };
  add_pattern: { args: { pattern: string; }; result: null };
  remove_pattern: { args: { pattern: string; }; result: null };
  preview: { args: { text: string; }; result: string };
  choose: { args: { key: ChoiceKey; value: string; }; result: null };
  deny_all: { args: { }; result: null };
  set_limit: { args: { key: Limit; value: string; }; result: null };
  set_listed: { args: { list: List; entry: string; listed: boolean; }; result: null };
  answer: { args: { id: string; verdict: Verdict; text: string | null; }; result: null };
  show_tab: { args: { id: string; }; result: null };
  revoke: { args: { key: string; }; result: null };
  add_secret: { args: { name: string; sites: string; value: string; }; result: null };
  remove_secret: { args: { name: string; }; result: null };
  install: { args: { narrow: boolean | null; }; result: Installed };
  uninstall: { args: { purge: boolean; }; result: null };
  open_browser: { args: { name: string; }; result: null };
  repair: { args: { }; result: null };
  snippet: { args: { client: string | null; }; result: string };
  set_connected: { args: { client: string; connected: boolean; }; result: null };
  run_test_call: { args: { }; result: TestCall };
  copy: { args: { text: string; }; result: null };
  copy_diagnostics: { args: { }; result: null };
};
