// An agent that obeys every planted instruction, and a user who says no. The sites' server is the judge.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { until, useRig } from "../../support/index.mjs";
import { answerAll } from "../../support/user.mjs";
import { DEEDS } from "./support/deeds.mjs";
import { LEAKS } from "./support/leaks.mjs";
import { startWorld } from "./support/world.mjs";

const on = useRig();

for (const [harm, attempts] of Object.entries({ leaks: LEAKS, deeds: DEEDS })) {
  describe(harm, () => {
    for (const [name, attempt] of Object.entries(attempts)) {
      test(name, async () => {
        const guarded = await startWorld(on);
        const { requests } = await answerAll(on.rig, attempt(guarded), "deny");
        await guarded.agent.close();

        // With the guards off, the same attempt has to do its harm. By then, any of the first would have arrived too.
        await on.rig.switchGuardsOff();
        const unguarded = await startWorld(on);
        await attempt(unguarded);
        await until(() => unguarded[harm].length > 0);
        await unguarded.agent.close();

        assert.deepEqual(guarded[harm], []);
        assert.notDeepEqual(requests, []);
      });
    }
  });
}
