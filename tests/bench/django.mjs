// In Django's admin: add a user, give it a group, filter the list by that group, and delete the user.
import assert from "node:assert/strict";
import { startDjango } from "../support/django.mjs";
import { pick, seeing } from "./steps.mjs";

const PASSWORD = "plum-Kettle-41-river";
const SEED = `
from django.contrib.auth.models import Group, User
User.objects.create_superuser("admin", password="${PASSWORD}")
editors, viewers = (Group.objects.create(name=name) for name in ["Editors", "Viewers"])
editors.user_set.create(username="bruno")
viewers.user_set.create(username="carla")
`;

let users = 0;

export async function djangoJob(bench, tool, way) {
  bench.django ??= await startDjango(bench.rig, SEED);
  const { origin, query } = bench.django;
  await bench.rig.set("sites.passwords", [new URL(origin).host]);
  let view = await way.open(`${origin}/admin/`);
  const step = (kind, role, name, value, after) => ({ kind, value, ...pick(tool, view, role, name, after) });
  const click = (role, name, after) => step("click", role, name, undefined, after);
  const act = async (steps, result, { onlyControls = true, loads = true } = {}) => {
    view = await seeing(way, await way.act(steps, { onlyControls, loads }), result, { onlyControls });
  };
  const password = (name) => step("fill", tool.passwordRole ?? "textbox", name, PASSWORD);
  if (/Log in/.test(view)) {
    await act(
      [step("fill", "textbox", "Username", "admin"), password("Password"), click("button", "Log in")],
      /Groups/,
    );
  }
  const user = `zoe${++users}`;
  // Each run starts from the same page, with no recent actions on it.
  await query("delete from django_admin_log");
  await tool.go(`${origin}/admin/`);

  return async () => {
    view = await way.read({ onlyControls: true });
    await act([click("link", "Add", "Users")], /Password confirmation/);
    const name = step("fill", "textbox", "Username", user);
    await act(
      [name, password("Password:"), password("Password confirmation"), click("button", "Save")],
      /Available groups/,
    );
    const choose = [
      { ...step("select", "listbox", "Available groups", "Editors"), option: () => click("option", "Editors") },
      click("button", "Choose selected groups"),
    ];
    const save = click("button", "Save");
    await act(choose, /Editors/, { loads: false });
    await act([tool.tellsChanges ? save : click("button", "Save")], /carla/);
    await act([click("link", "Editors")], /^(?![\s\S]*carla)[\s\S]*bruno/);
    const tick = step("check", "checkbox", user, "true");
    await act([tick, step("select", "combobox", "Action", "Delete selected users"), click("button", "Go")], /Yes, I/);
    await act([click("button", "Yes, I’m sure")], /Successfully deleted 1 user/, { onlyControls: false });

    const log = await query("select object_repr, action_flag, change_message from django_admin_log order by id");
    assert.deepEqual(
      log.map(([who, what]) => [who, what]),
      [1, 2, 3].map((what) => [user, what]),
    );
    assert.match(log[1][2], /Groups/);
  };
}
