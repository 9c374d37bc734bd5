import { render } from "preact";
import "./ui/ui.css";
import { App, startApp } from "./shell/App";

render(<App />, document.getElementById("app") ?? document.body);
void startApp();
