import { call, useTask, type View } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Confirm } from "../../parts/confirm.tsx";
import { Fold } from "../../parts/controls.tsx";
import { Alert } from "../../parts/text.tsx";

export function Secrets({ view }: { view: View }) {
  const { items, problem } = view.details.store.secrets;
  return (
    <>
      <div>
        <h2 class="part">{t("secrets")}</h2>
        <p class="hint">{t("secrets.hint")}</p>
      </div>
      <Alert text={problem} />
      {items.length > 0 && (
        <ul class="card rows" aria-label={t("secrets-stored")}>
          {items.map(({ name, sites }) => (
            <li class="row" key={name}>
              <div>
                <h2>{name}</h2>
                <p class="hint">{sites.join(", ")}</p>
              </div>
              <div class="buttons">
                <Confirm
                  words="secret-remove"
                  args={{ name }}
                  label={t("remove-named", { name })}
                  work={() => call("remove_secret", { name })}
                />
              </div>
            </li>
          ))}
        </ul>
      )}
      <Fold label={t("secret-add")}>
        <NewSecret />
      </Fold>
    </>
  );
}

/** The fields are left to the browser, so that the value is in no state of the window's. */
function NewSecret() {
  const task = useTask();
  async function store(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const form = event.currentTarget;
    const field = (name: string) => String(new FormData(form).get(name));
    const add = () => call("add_secret", { name: field("name"), sites: field("sites"), value: field("value") });
    if (await task.run(add)) form.reset();
  }
  return (
    <section class="card padded" aria-label={t("secret-add")}>
      <form class="stack" autocomplete="off" onSubmit={store}>
        <p class="hint">{t("secret-add.hint")}</p>
        <div class="fields">
          <label>
            {t("secret-name")}
            <input type="text" name="name" placeholder="work-login" autocapitalize="off" spellcheck={false} />
          </label>
          <label>
            {t("secret-sites")}
            <input type="text" name="sites" placeholder="*.example.com" autocapitalize="off" spellcheck={false} />
          </label>
          <label>
            {t("secret-value")}
            <input type="password" name="value" autocomplete="off" />
          </label>
        </div>
        <Alert text={task.error} />
        <footer>
          <p class="hint" role="status">
            {task.busy ? t("secret-waiting") : t("secret-kept")}
          </p>
          <button type="submit" class="primary" aria-disabled={task.busy}>
            {t("secret-store")}
          </button>
        </footer>
      </form>
    </section>
  );
}
