import { App } from "./app";
import { betweenClicks } from "./clicks";
import { listen } from "./host";

const app = new App(JSON.parse(document.getElementById("map-data")!.textContent));
listen(betweenClicks((message) => app.receive(message)));
app.start();
