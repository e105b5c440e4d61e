import { useState } from "preact/hooks";
import type { Task, View } from "../../backend.ts";
import { listOf, t } from "../../messages.ts";
import { Action, Fold } from "../../parts/controls.tsx";
import { Icon } from "../../parts/icon.tsx";
import { Options, wordsFor } from "../../parts/options.tsx";

const PROMISES = [
  ["settings", "promise-control"],
  ["privacy", "promise-secrets"],
  ["plug", "promise-local"],
] as const;

type WelcomeProps = { view: View; task: Task; install: (narrow: boolean) => Promise<void> };

export function Welcome({ view, task, install }: WelcomeProps) {
  const { programs, narrow_build } = view.details;
  const [build, setBuild] = useState<"full" | "narrow">(narrow_build ? "narrow" : "full");
  return (
    <div class="welcome">
      <img src="icon.svg" alt="" width="64" height="64" />
      <h1>{t("welcome")}</h1>
      <p>{t("welcome.hint")}</p>
      <ul class="promises">
        {PROMISES.map(([icon, words]) => (
          <li class="promise" key={words}>
            <Icon name={icon} />
            <b>{t(words)}</b>
            {t(`${words}.hint`)}
          </li>
        ))}
      </ul>
      <Action task={task} work={() => install(build === "narrow")} look="primary">
        {t("welcome-start")}
      </Action>
      <p class="hint">
        {programs.length > 0 ? t("welcome-browsers", { browsers: listOf(programs) }) : t("welcome-no-browser")}
      </p>
      <Fold label={t("advanced")}>
        <Options
          label={t("welcome-build")}
          words={wordsFor<typeof build>(["full", "narrow"], (name) => `build-${name}`)}
          value={build}
          choose={async (chosen) => setBuild(chosen)}
        />
      </Fold>
    </div>
  );
}
