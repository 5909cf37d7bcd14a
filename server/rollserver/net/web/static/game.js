// The one seat and view that all parts of the page share.

import { Seat } from "./seat.js";
import { View } from "./view.js";

export const seat = new Seat();
export const view = new View(seat);
