import { ask } from "./api.js";
import { showJob } from "./jobs/job.js";
import { showList } from "./jobs/list.js";
import { startKey } from "./key.js";
import { startPair } from "./pair/flow.js";
import { ignoreRepeatedPresses } from "./pointer.js";
import { startRouter } from "./router.js";
import { startForms } from "./start/tasks.js";

const showResults = (visit) => (visit.id ? showJob(visit) : showList(visit));

ignoreRepeatedPresses();
const revisit = startRouter({ ...startForms(), pair: startPair(), results: showResults });
// Results belong to a key, so another key must not be left looking at the last one's.
startKey(() => {
  revisit();
  ask("GET", "jobs?limit=1").catch(() => {}); // The header then shows whether it was accepted.
});
