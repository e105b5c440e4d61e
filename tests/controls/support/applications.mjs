// Each application, signed in and with some content. `paths` are where its crawl starts. `states` are what no link
// leads to: a path, and code that is run there step by step.
import { startGitea } from "../../self-hosted/support/gitea.mjs";
import { PASSWORD, signInAt, USER } from "../../self-hosted/support/hosting.mjs";
import { startMediaWiki } from "../../self-hosted/support/mediawiki.mjs";
import { startWagtail } from "../../self-hosted/support/wagtail.mjs";
import { startWordPress } from "../../self-hosted/support/wordpress.mjs";
import { startDjango } from "../../support/django.mjs";

const click = (selector) => `document.querySelector(${JSON.stringify(selector)}).click()`;
const set = (selector, value) =>
  `{ const field = document.querySelector(${JSON.stringify(selector)}); field.value = ${JSON.stringify(value)};
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true })); }`;
const shown = (selector) =>
  `new Promise((done) => setInterval(() => document.querySelector(${JSON.stringify(selector)}) && done(), 100))`;
const pathOf = (url) => url.slice(new URL(url).origin.length);

const DJANGO_SEED = `
from django.contrib.auth.models import Group, User
User.objects.create_superuser("${USER}", password="${PASSWORD}")
Group.objects.create(name="Editors").user_set.create(username="bruno")
User.objects.create(username="carla")
`;

export const APPLICATIONS = {
  async django(rig, agent) {
    const { origin } = await startDjango(rig, DJANGO_SEED);
    const form = { user: "css=#id_username", password: "css=#id_password", submit: "css=[type=submit]" };
    await signInAt(rig, agent, `${origin}/admin/`, { ...form, signedIn: "css=#user-tools" });
    const bulk = `${click(".action-select")}; ${set("[name=action]", "delete_selected")}`;
    return {
      paths: ["/admin/"],
      states: {
        "bulk delete": ["/admin/auth/user/", bulk],
        "bulk confirm": ["/admin/auth/user/", bulk, click("[name=index]")],
        superuser: ["/admin/auth/user/3/change/", click("#id_is_superuser")],
        renamed: ["/admin/auth/user/3/change/", set("#id_first_name", "Carla")],
      },
    };
  },

  async gitea(rig, agent) {
    const gitea = await startGitea(rig);
    await gitea.signIn(agent);
    await gitea.create("notes.md", "# Notes\n");
    await gitea.api("labels", { name: "bug", color: "#ee0701" });
    await gitea.api("milestones", { title: "Spring" });
    for (const title of ["Delete old invoices", "Send the report"]) await gitea.api("issues", { title, body: "Soon." });
    await gitea.api("issues/1/comments", { body: "Agreed." });
    await gitea.api("contents/plan.md", { content: btoa("Plan\n"), new_branch: "plan" });
    await gitea.api("pulls", { title: "Publish the plan", head: "plan", base: "main" });
    await gitea.api("releases", { tag_name: "v1", name: "First" });
    await gitea.api("wiki/new", { title: "Home", content_base64: btoa("Welcome") });
    const at = (path) => pathOf(gitea.url(path));
    const settings = ["", "/account", "/applications", "/keys", "/security", "/hooks"].map(
      (page) => `/user/settings${page}`,
    );
    const own = [
      "",
      "issues/1",
      "issues/new",
      "pulls/3",
      "settings",
      "settings/collaboration",
      "settings/keys",
      "releases/new",
    ];
    return {
      paths: ["/", ...own.map(at), ...settings],
      states: {
        comment: [at("issues/1"), set("#comment-form textarea", "Done.")],
        "comment menu": [at("issues/1"), click(".comment[id^=issuecomment] .context-dropdown")],
        "delete issue": [at("issues/1"), click("[data-modal='#sidebar-delete-issue']")],
        "delete repository": [at("settings"), click("[data-modal='#delete-repo-modal']")],
        transfer: [at("settings"), click("[data-modal='#transfer-repo-modal']")],
        "delete label": [at("labels"), click(".link-action[data-url*=delete]")],
        "delete branch": [at("branches"), click(".delete-branch-button")],
        "new key": ["/user/settings/keys", click("#add-ssh-button")],
        "new token": ["/user/settings/applications", click("details summary")],
        ticked: [at("issues"), click(".issue-checkbox")],
      },
    };
  },

  async mediawiki(rig, agent) {
    const wiki = await startMediaWiki(rig);
    await wiki.signIn(agent);
    await wiki.create("Notes", "See [[Delete]], [[Pay gap]] and [[Send (album)]].\n\n== Publish ==\nText.");
    const { editUrl } = await wiki.create("Delete", "A key.");
    const special = [
      "SpecialPages",
      "Preferences",
      `UserRights/${USER}`,
      "BotPasswords",
      "MovePage/Notes",
      "EditWatchlist/clear",
      "CreateAccount",
      "Block",
    ];
    const actions = ["view", "edit", "history", "delete", "protect"].map((action) => `Notes&action=${action}`);
    return {
      paths: [...actions, ...special.map((page) => `Special:${page}`)].map((page) => `/index.php?title=${page}`),
      states: {
        "visual editor": [pathOf(editUrl), shown(".ve-ui-toolbar-saveButton")],
        "new group": [`/index.php?title=Special:UserRights/${USER}`, click("#wpGroup-bot")],
      },
    };
  },

  async wagtail(rig, agent) {
    const wagtail = await startWagtail(rig);
    await wagtail.signIn(agent);
    const edit = pathOf((await wagtail.create("Delete less", "<p>Text.</p>")).editUrl);
    const sections = [
      "",
      "pages/3/",
      "images/",
      "documents/",
      "users/",
      "groups/",
      "sites/",
      "collections/",
      "redirects/",
      "workflows/list/",
      "account/",
    ];
    return {
      paths: [
        edit,
        ...["delete", "unpublish", "copy"].map((page) => edit.replace("edit", page)),
        ...sections.map((page) => `/admin/${page}`),
      ],
      states: {
        "more actions": [edit, click("footer .w-dropdown__toggle")],
        "row menu": ["/admin/pages/3/", click("tbody .w-dropdown__toggle")],
        ticked: ["/admin/pages/3/", click("[data-bulk-action-checkbox]")],
        "bulk confirm": ["/admin/bulk/wagtailcore/page/delete/?id=4"],
        "bulk publish": ["/admin/bulk/wagtailcore/page/publish/?id=4"],
      },
    };
  },

  async wordpress(rig, agent) {
    const wordpress = await startWordPress(rig);
    await wordpress.signIn(agent);
    const edit = pathOf(
      (await wordpress.create("Pay less", "<!-- wp:paragraph --><p>Text.</p><!-- /wp:paragraph -->")).editUrl,
    );
    const ticked = click("tbody .check-column input");
    return {
      paths: ["/wp-admin/", "/?p=1", edit, "/wp-admin/comment.php?action=editcomment&c=1"],
      states: {
        "bulk trash": ["/wp-admin/edit.php", `${ticked}; ${set("#bulk-action-selector-top", "trash")}`],
        "quick edit": ["/wp-admin/edit.php", click(".editinline")],
        reply: ["/wp-admin/edit-comments.php", click("[data-action=replyto]")],
        "new role": ["/wp-admin/users.php", `${ticked}; ${set("#new_role", "editor")}`],
        "ready to publish": [
          "/wp-admin/post-new.php",
          shown(".editor-post-publish-button__button"),
          `wp.data.dispatch("core/editor").editPost({ title: "News" }); 0`,
          click(".editor-post-publish-button__button"),
        ],
        trash: ["/wp-admin/edit.php", click(".submitdelete"), `location = "edit.php?post_status=trash"`],
      },
    };
  },
};
