// What this tab keeps through a reload. Logging out forgets all of it.

function load() {
  try {
    return JSON.parse(sessionStorage.getItem("seat")) ?? {};
  } catch {
    return {};
  }
}

export const kept = load();

export function keep(changes) {
  Object.assign(kept, changes);
  try {
    sessionStorage.setItem("seat", JSON.stringify(kept));
  } catch {
    // Storage is switched off or full, so only a reload needs the password again.
  }
}

export function forgetAll() {
  for (const key of Object.keys(kept)) delete kept[key];
  keep({});
}
