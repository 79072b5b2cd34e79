// Opens the lobby, or the game that the address names after its #.
import { api, dismiss, report } from "./api.js";
import { drawRoutes } from "./board.js";
import { openLobby } from "./lobby.js";
import { $, sleep } from "./page.js";
import { openTable } from "./table.js";

onhashchange = () => location.reload();
$("#notices button").onclick = dismiss;

let setup;
while (!(setup = await api("board").catch(report))) await sleep(1000);
drawRoutes(setup.heights);
if (location.hash) openTable(setup);
else openLobby(setup);
