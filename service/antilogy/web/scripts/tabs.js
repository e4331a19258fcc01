import { stepped } from "./roving.js";

export function startTabs(list) {
  const tabs = [...list.children];
  const named = () => tabs.find((tab) => hashOf(tab) === location.hash) ?? tabs[0];
  const choose = (tab) => {
    history.replaceState(null, "", hashOf(tab));
    show(tabs, tab);
    tab.focus();
  };
  for (const tab of tabs) tab.addEventListener("click", () => choose(tab));
  list.addEventListener("keydown", (event) => stepped(event, tabs, choose));
  addEventListener("hashchange", () => show(tabs, named()));
  show(tabs, named());
}

const hashOf = (tab) => `#${tab.id.replace("-tab", "")}`;

function show(tabs, chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}
