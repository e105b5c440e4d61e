import type { GrantRow, Listing } from "../../app.gen.ts";
import { call, useTask } from "../../backend.ts";
import { t } from "../../messages.ts";
import { Action } from "../../parts/controls.tsx";
import { Alert, Foreign, Message, Title } from "../../parts/text.tsx";

export function Grants({ grants: { items, problem }, agent }: { grants: Listing<GrantRow>; agent: string }) {
  const task = useTask();
  const own = items.filter((grant) => grant.agent === agent);
  return (
    <section class="card rows" aria-label={t("grants")}>
      <div>
        <Title words="grants" hint={own.length > 0 || problem ? "" : undefined} />
        <Alert text={task.error ?? problem} />
      </div>
      {own.map(({ key, site, may, duration: until }) => {
        const words = site ? "grant-on-site" : "grant-anywhere";
        return (
          <div class="row" key={key}>
            <p>
              <Message
                id={words}
                args={{
                  site: (
                    <b>
                      <Foreign text={site} />
                    </b>
                  ),
                  may,
                  until,
                }}
              />
            </p>
            <div class="buttons">
              <Action
                task={task}
                work={() => call("revoke", { key })}
                label={t("grant-revoke.named", { grant: t(words, { site, may, until }) })}
              >
                {t("grant-revoke")}
              </Action>
            </div>
          </div>
        );
      })}
    </section>
  );
}
