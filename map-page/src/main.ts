import { App } from "./app";
import { listen } from "./host";

const app = new App(JSON.parse(document.getElementById("map-data")!.textContent));
listen((message) => app.receive(message));
app.start();
