// The part that the popup and the panel have in common: the state at the top, the help, and "This tab".
import { summaryOf, type View, type ViewModel } from "../shared/view.ts";
import { adviceFor, problemOf } from "./advice.ts";
import { takeSiteState } from "./block-site.ts";
import { element, setText } from "./dom.ts";
import { type Tabs, watchTabs } from "./tabs.ts";
import { showThisTab } from "./this-tab.ts";
import { OPENING, subscribe } from "./worker.ts";

/**
 * Draws the page again whenever the worker's view model or the browser's tabs change. `render` draws the part that is
 * the page's own.
 */
export function startPage(render: (model: ViewModel, tabs: Tabs) => void): void {
  let model = OPENING;
  let tabs: Tabs | undefined;
  const show = (): void => {
    const { view } = model;
    element("help").hidden = view.link !== "down";
    if (view.link === "down") setText("command", adviceFor(view.reason).command ?? "");
    // Until the tab is known, its title could push the buttons from under the pointer, and the popup would open the
    // panel in a new window.
    element("controls").hidden = view.link !== "up" || !tabs;
    showThisTab(model, tabs?.current);
    render(model, tabs ?? { all: new Map(), current: undefined });
  };
  const showModel = (next: ViewModel): void => {
    model = next;
    showState(next.view);
    show();
  };
  subscribe(showModel, (site) => {
    takeSiteState(site);
    show();
  });
  watchTabs((next) => {
    tabs = next;
    show();
  });
}

function showState(view: View): void {
  const { mood, headline, detail } = summaryOf(view);
  document.body.dataset.mood = mood;
  setText("headline", headline);
  setText("detail", detail);
  if (view.link === "up") setText("problem", problemOf(view.host));
}
