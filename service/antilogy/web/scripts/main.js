import { startDocument } from "./document/flow.js";
import { startKey } from "./key.js";
import { startPair } from "./pair/flow.js";
import { startTable } from "./table/flow.js";
import { startTabs } from "./tabs.js";

startTabs(document.querySelector("[role=tablist]"));
startKey();
startPair(document.getElementById("pair-panel"));
startDocument(document.getElementById("document-panel"));
startTable(document.getElementById("table-panel"));
