import { ask } from "./api.js";
import { save, Saves } from "./saves.js";

/** Saving would have overruled a change that this page had not yet shown. */
export class Conflict extends Error {
  constructor() {
    super("It was changed meanwhile, in another tab or by someone else, and that change stands.");
  }
}

/**
 * Saves corrections to a job's rows, and takes them back. Each save names the revision that it
 * builds on. If the row has changed since, both changes are kept, unless they contradict each other.
 */
export class Corrections {
  #saves = new Saves();
  #known = new Map();
  #undoable = [];
  #pathOf;
  #onRow;

  /** `onRow` gets each row that was saved or read again, and whether it was saved. */
  constructor(pathOf, onRow) {
    [this.#pathOf, this.#onRow] = [pathOf, onRow];
  }

  get canUndo() {
    return this.#undoable.length > 0;
  }

  /** Rows as the user now sees them. */
  note(rows) {
    for (const row of rows) this.#known.set(row.index, row);
  }

  forget() {
    this.#known.clear();
  }

  /**
   * `change` makes the new correction from the row. `isAsShown` tests a row of which the user has
   * seen only a quotation. Resolves to the saved row.
   */
  correct(index, change, isAsShown) {
    return this.#saves.inTurn(async () => {
      const [before, after] = await this.#save(index, change, isAsShown);
      this.#undoable.push([before, after]);
      return after;
    });
  }

  /** Resolves to the row that was put back, if there was one. */
  undo() {
    return this.#saves.inTurn(async () => {
      if (!this.canUndo) return null;
      const [before, after] = this.#undoable.pop();
      const isUntouched = (row) => differences(row.correction, after.correction).length === 0;
      try {
        return (await this.#save(before.index, () => before.correction, isUntouched))[1];
      } catch (error) {
        if (!(error instanceof Conflict)) this.#undoable.push([before, after]);
        throw error;
      }
    });
  }

  async #save(index, change, isAsShown = () => true) {
    let row = this.#known.get(index) ?? (await this.#read(index));
    while (isAsShown(row)) {
      try {
        const saved = await save(this.#pathOf(index), stated(change(row)), row.revision);
        return [row, await this.#received(saved, true)];
      } catch (error) {
        if (error.status !== 409) throw error;
        const stale = row;
        row = await this.#read(index);
        if (row.revision === stale.revision) throw error;
        const theirs = differences(stale.correction, row.correction);
        if (differences(row.correction, stated(change(row))).some((part) => theirs.includes(part))) break;
      }
    }
    throw new Conflict();
  }

  async #read(index) {
    return this.#received(await ask("GET", this.#pathOf(index)), false);
  }

  async #received(row, isSaved) {
    this.note([row]);
    await this.#onRow(row, isSaved);
    return row;
  }
}

/** Without its empty fields, or null if it then says nothing. */
function stated(correction) {
  const fields = Object.entries(correction ?? {}).filter(([, value]) => value != null);
  return fields.some(([name]) => name !== "teach") ? Object.fromEntries(fields) : null;
}

/** The names of the parts in which two corrections differ. */
function differences(one, other) {
  const [first, second] = [partsOf(one), partsOf(other)];
  return Object.keys({ ...first, ...second }).filter((part) => first[part] !== second[part]);
}

/** Each link and each theme is a part of its own, so that two people can add one each. */
function partsOf(correction) {
  const { relations = [], themes = [], teach, ...labels } = correction ?? {};
  return Object.fromEntries([
    ...Object.entries(labels).map(([name, value]) => [name, JSON.stringify(value)]),
    ...relations.map(({ source, target, type }) => [`link ${source} ${target}`, type]),
    ...themes.map((id) => [`theme ${id}`, true]),
  ]);
}
