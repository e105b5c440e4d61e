// What MCP clients of either generation see, and what bad input gets.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { startRig, tokens, useRig } from "../../support/index.mjs";
import { tabIn } from "../../support/outline.mjs";
import { startRawMcp } from "../../support/raw-mcp.mjs";

const TOOLS = `status list_tabs open_tab navigate close_tab release_tab read_page find click type_text fill_form
  press_key scroll wait_for screenshot handle_dialog`.split(/\s+/);
const BUTTON = `<title>Counter</title><button onclick="hit(event.isTrusted)">Count</button>`;
const clientInfo = { name: "raw", version: "1" };

/** A failure reads `code: what happened. What to do next.`, and the server answers the next call. */
async function assertRefused(agent, tool, args, code, cause = /./) {
  const reply = await agent.call(tool, args);
  assert.equal(reply.code, code, reply.text);
  assert.match(reply.text, /^[a-z_]+: .+[.;] .+\.$/s);
  assert.match(reply.text, cause);
  await agent.must("status");
}

/** Every keyword in a schema. The names of properties are none: screenshot has an argument called format. */
function keywordsOf({ properties = {}, items, ...rest }) {
  return [...Object.keys(rest), ...[...Object.values(properties), ...(items ? [items] : [])].flatMap(keywordsOf)];
}

describe("with no browser", () => {
  const shared = useRig({ browser: false });

  test("the tools are listed, in under 3,000 tokens", async (t) => {
    const { tools } = await shared.agent.client.listTools();

    const names = tools.map((tool) => tool.name);
    assert.deepEqual(
      TOOLS.filter((name) => !names.includes(name)),
      [],
    );
    const cost = tokens(JSON.stringify(tools));
    t.diagnostic(`${tools.length} tools in ${cost} tokens (o200k_base)`);
    assert.ok(cost < 3000, `${cost} tokens`);
  });

  test("no schema uses what some model APIs refuse", async () => {
    for (const { name, description, inputSchema } of (await shared.agent.client.listTools()).tools) {
      const refused = ["$ref", "$defs", "anyOf", "oneOf", "allOf", "format"];
      assert.deepEqual(
        keywordsOf(inputSchema).filter((keyword) => refused.includes(keyword)),
        [],
        name,
      );
      assert.doesNotMatch(JSON.stringify(inputSchema), /"type":(\[|"null")/, name);
      assert.ok(description, name);
    }
  });

  test("a call says what is missing", async () => {
    await assertRefused(shared.agent, "list_tabs", {}, "not_connected", /tabrein doctor/);
    assert.match(await shared.agent.must("status"), /no browser is connected/);
    assert.equal((await shared.rig.cli("call", "list_tabs")).status, 3);
  });

  test("malformed JSON gets an error, before the handshake and after it", async () => {
    const server = await startRawMcp(shared.rig);
    const assertParseError = async (line) => {
      const { id, error } = await server.exchange(line);
      assert.deepEqual([id, error.code], [null, -32700]);
      assert.match(error.message, /^bad_request: this is not JSON .*Send one message/);
    };

    await assertParseError("hello");
    const opening = await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    assert.equal(opening.result.protocolVersion, "2025-06-18");
    server.notify("notifications/initialized");
    await assertParseError('{"jsonrpc":"2.0","id":7,"method":');
    const { id, error } = await server.exchange('{"id":8}');
    assert.deepEqual([id, error.code], [8, -32600]);

    assert.ok((await server.request("tools/list")).result.tools.length >= TOOLS.length);
    assert.equal(await server.end(), 0);
  });

  test("malformed JSON on the command line is a bad request", async () => {
    const { status, stdout, stderr } = await shared.rig.cli("call", "read_page", "{tab:t1}");
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /^bad_request: the arguments are not JSON/);
  });

  test("a wrong tool or argument is answered with the right ones", async () => {
    const { agent } = shared;
    await assertRefused(agent, "clack", {}, "bad_request", /clack.*click/);
    await assertRefused(agent, "click", { tab: "t1", element: "e1" }, "bad_request", /element.*tab, target/);
    await assertRefused(agent, "click", { tab: "t1" }, "bad_request", /`target` is missing/);
    await assertRefused(agent, "read_page", { tab: "t1", mode: "pdf" }, "bad_request", /pdf.*outline/);
    await assertRefused(agent, "fill_form", { tab: "t1", fields: 3 }, "bad_request", /`fields/);
  });
});

describe("with a browser", () => {
  const shared = useRig();
  const tabCount = async () => (await shared.rig.browser.pages()).length;

  test("the official SDK calls tools, and gets text and images", async () => {
    const { agent, site } = shared;
    assert.equal(agent.client.getServerVersion().name, "tabrein");
    const tab = await agent.open(BUTTON);

    await tab.must("click", { target: await tab.ref("button", "Count") });
    const { images } = await tab.call("screenshot", { format: "png" });

    await site.saw(true);
    assert.equal(images[0].mimeType, "image/png");
    assert.equal(Buffer.from(images[0].data, "base64").toString("latin1", 1, 4), "PNG");
  });

  test("a client of MCP 2026-07-28 needs no handshake", async () => {
    const server = await startRawMcp(shared.rig);
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const ask = async (method, params) => {
      const { result, error } = await server.request(method, { ...params, _meta });
      assert.equal(result?.resultType, "complete", JSON.stringify(error));
      return result;
    };
    const call = async (name, args) => (await ask("tools/call", { name, arguments: args })).content[0].text;

    assert.ok((await ask("server/discover")).supportedVersions.includes("2026-07-28"));
    assert.ok((await ask("tools/list")).tools.some((tool) => tool.name === "click"));
    const tab = tabIn(await call("open_tab", { url: shared.site.page(BUTTON) }));
    await call("click", { tab, target: "text=Count" });

    await shared.site.saw(true);
    assert.match(await call("list_tabs", { query: "Counter" }), /holder="raw"/);

    const acknowledged = await server.request("subscriptions/listen", {
      notifications: { toolsListChanged: true },
      _meta,
    });
    assert.equal(acknowledged.params.notifications.toolsListChanged, true);
    await shared.rig.set("tools", ["read_storage"]);
    assert.equal((await server.exchange()).method, "notifications/tools/list_changed");
    assert.ok((await ask("tools/list")).tools.some((tool) => tool.name === "read_storage"));
    assert.equal(await server.end(), 0);
  });

  test("--structured adds ids, URLs and errors as fields", async () => {
    const { client } = await shared.rig.agent("script", "--structured");
    const url = shared.site.page(BUTTON);

    const opened = await client.callTool({ name: "open_tab", arguments: { url } });
    const refused = await client.callTool({ name: "read_page", arguments: { tab: "t0" } });
    const plain = await shared.agent.client.callTool({ name: "status", arguments: {} });

    const { ok, tab, title, url: shown } = opened.structuredContent;
    assert.deepEqual([ok, tab, title, shown], [true, tabIn(opened.content[0].text), "Counter", url]);
    assert.deepEqual([refused.structuredContent.ok, refused.structuredContent.error.code], [false, "no_such_tab"]);
    assert.equal(plain.structuredContent, undefined);
  });

  test("an unknown argument stops the action", async () => {
    const tab = await shared.agent.open(`<script>let paid = 0</script>
      <button onclick="paid += 1">Pay</button> <button onclick="hit({ paid })">Report</button>`);
    await assertRefused(shared.agent, "click", { tab: tab.id, target: "text=Pay", dry_run: true }, "bad_request");
    await tab.must("click", { target: "text=Report" });
    await shared.site.saw({ paid: 0 });
  });

  test("a closed tab is no such tab, whoever closed it", async () => {
    const { agent, rig, site } = shared;
    const url = site.page(BUTTON);
    const page = await rig.browser.openAsUser(url);
    const [users, own] = [await agent.userTab(url), await agent.open(BUTTON)];
    const before = await tabCount();

    await page.close();
    await own.must("close_tab");

    for (const { id: tab } of [users, own]) {
      await assertRefused(agent, "read_page", { tab }, "no_such_tab", /list_tabs/);
      await assertRefused(agent, "click", { tab, target: "text=Count" }, "no_such_tab", /list_tabs/);
    }
    assert.equal(await tabCount(), before - 2);
  });

  test("a URL that is not http(s) is refused, never rewritten", async () => {
    const { agent, rig, site } = shared;
    const home = site.page(BUTTON);
    const tab = await agent.open(home);
    const addresses = async () => (await rig.browser.pages()).map((page) => page.url).sort();
    const before = await addresses();
    const elsewhere = site.page("Elsewhere", { host: "localhost" });

    for (const url of [
      `file://${rig.home}/`,
      "javascript:location.hash='ran'",
      "data:text/html,hello",
      "chrome://version",
      `view-source:${elsewhere}`,
      elsewhere.replace("http://", ""),
      elsewhere.replace("http", "ftp"),
    ]) {
      await assertRefused(agent, "open_tab", { url }, "unsupported_url", /http/);
      await assertRefused(agent, "navigate", { tab: tab.id, url }, "unsupported_url", /http/);
    }

    assert.deepEqual(await addresses(), before);
  });

  test("a chrome:// page is listed, but neither read nor acted on", async () => {
    const { agent, rig } = shared;
    await rig.browser.openAsUser("chrome://version/");
    const { id: tab } = await agent.userTab("chrome:");

    await assertRefused(agent, "read_page", { tab }, "unsupported_url");
    await assertRefused(agent, "screenshot", { tab }, "unsupported_url");
    await assertRefused(agent, "press_key", { tab, key: "Enter" }, "unsupported_url");
  });

  test("a site that hangs up fails to load, and leaves no tab behind", async () => {
    const url = shared.site.route("/hangs-up", (request) => request.socket.destroy());
    const before = await tabCount();
    await assertRefused(shared.agent, "open_tab", { url }, "load_failed", /net::ERR_/);
    assert.equal(await tabCount(), before);
  });
});

test("a site that never answers times out, and holds up neither other calls nor the tab", async (t) => {
  const rig = await startRig({ timeouts: { load: 6 } });
  t.after(() => rig.close());
  const [agent, site] = [await rig.agent(), rig.site];
  const [tab, other] = [await agent.open("Waiting"), await agent.open(BUTTON)];
  const url = site.route("/silent", () => {});
  const finished = [];

  const waiting = assertRefused(agent, "navigate", { tab: tab.id, url }, "timeout", /did not answer/);
  const clicking = other.must("click", { target: "text=Count" });
  await Promise.all([waiting.then(() => finished.push("navigate")), clicking.then(() => finished.push("click"))]);

  assert.deepEqual(finished, ["click", "navigate"]);
  await site.saw(true);
  assert.match(await tab.must("navigate", { url: site.page("Recovered") }), /Recovered/);
});
