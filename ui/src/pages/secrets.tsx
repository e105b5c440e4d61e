import { call, useTask, type View } from "../backend.ts";
import { Action } from "../parts/controls.tsx";
import { Alert, Heading } from "../parts/text.tsx";

export function Secrets({ view }: { view: View }) {
  const { items, problem } = view.details.store.secrets;
  const task = useTask();
  return (
    <>
      <Heading title="Secrets" lead="An agent types one by its name, only on its sites, and never sees it." />
      <Alert text={problem} />
      <ul class="card rows" aria-label="Stored secrets">
        {items.length === 0 && <li class="empty">No secret is stored yet.</li>}
        {items.map(({ name, sites }) => (
          <li class="row" key={name}>
            <div>
              <h2>{name}</h2>
              <p class="hint">{sites.join(", ")}</p>
            </div>
            <div class="buttons">
              <Action task={task} work={() => call("remove_secret", { name })} label={`Remove ${name}`}>
                Remove
              </Action>
            </div>
          </li>
        ))}
      </ul>
      <Alert text={task.error} />
      <NewSecret />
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
    <section class="card padded" aria-label="Add a secret">
      <form class="stack" autocomplete="off" onSubmit={store}>
        <div>
          <h2>Add a secret</h2>
          <p class="hint">It replaces one of the same name. Put commas between sites.</p>
        </div>
        <div class="fields">
          <label>
            Name
            <input type="text" name="name" placeholder="work-login" autocapitalize="off" spellcheck={false} />
          </label>
          <label>
            Its sites
            <input type="text" name="sites" placeholder="*.example.com" autocapitalize="off" spellcheck={false} />
          </label>
          <label>
            Value
            <input type="password" name="value" autocomplete="off" />
          </label>
        </div>
        <Alert text={task.error} />
        <footer>
          <p class="hint" role="status">
            {task.busy
              ? "Waiting for the keyring…"
              : "The value goes to the system's keyring, and is never shown again."}
          </p>
          <button type="submit" class="primary" aria-disabled={task.busy}>
            Store
          </button>
        </footer>
      </form>
    </section>
  );
}
