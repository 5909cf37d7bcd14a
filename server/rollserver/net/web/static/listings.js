// Listings that the server sends a page at a time.

/** The entries that `entriesOf(event)` finds on every page, or nothing if a page could not be had. */
export async function wholeListing(seat, command, kind, entriesOf) {
  const entries = [];
  for (let page = 1; ; page++) {
    const event = (await seat.query(`${command} page ${page}`, [kind])).events.at(-1);
    if (!event) return undefined;
    entries.push(...entriesOf(event));
    if (!event.more) return entries;
  }
}
